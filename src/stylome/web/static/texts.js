// One place in a form to give texts: by pasting, by dropping files, or by naming a library.
import { call, counted, element, fieldsOf, filesForm, recall, remember, reveal, setValue } from "./api.js";
import { rove } from "./rows.js";

const SEARCHABLE = 12;
const UNFOLDED_PROBLEMS = 3;

export class Texts {
  #pending = Promise.resolve();
  #count = 0;
  #removed = [];
  #rowsChanged;

  constructor(box) {
    this.box = box;
    Object.assign(this, box.dataset);
    // Texts meant for one library must not turn up in another's box.
    if (box.closest('[data-analysis="add"]')) this.slot += ` ${location.pathname}`;
    this.paste = box.querySelector("textarea");
    this.upload = recall(this.slot);
    for (const [key, control] of this.#typed) {
      control.value = recall(key);
      control.addEventListener("input", () => remember(key, control.value));
    }
    this.#rowsChanged = rove(box.querySelector("tbody"));
    this.#listen();
    this.#recallLibrary();
    if (this.paste.value) this.#openPasting();
    if (this.upload || this.paste.value || this.part("library")?.value) reveal(box);
    if (this.upload) this.#change(() => {});
  }

  part(name) {
    return this.box.querySelector(`[data-part="${name}"]`);
  }

  get address() {
    return `/api/uploads/${this.upload}`;
  }

  get #viewed() {
    return `${this.address}?${new URLSearchParams({ role: this.role, search: this.part("search").value })}`;
  }

  get #typed() {
    const controls = { pasted: this.paste, author: this.part("author") };
    return Object.entries(controls).flatMap(([name, control]) => (control ? [[`${this.slot} ${name}`, control]] : []));
  }

  // What the request says for this field; undefined for an optional one that is empty.
  async source(asUpload) {
    const mistake = (message) => Object.assign(new Error(`${this.title}: ${message}`), { field: this.name });
    await this.#pending;
    if (this.part("library")?.value) return { library: this.part("library").value };
    if (this.paste.value.trim()) {
      if (!this.upload && !asUpload) return [this.#pasted(this.title)];
      await this.#change(() => this.#addPasted());
      if (this.paste.value.trim()) throw mistake("the pasted text could not be added.");
    }
    if (this.#count) return { upload: this.upload };
    if ("required" in this) throw mistake("nothing has been given. Paste a text or choose files.");
  }

  // Empties the box, and gives the upload that it held.
  handOver() {
    const { upload } = this;
    this.#forget();
    this.#show(null, []);
    for (const [key, control] of this.#typed) remember(key, (control.value = ""));
    return upload;
  }

  #listen() {
    const actions = {
      files: () => this.part("files").click(),
      folder: () => this.part("folder").click(),
      paste: () => (this.#openPasting(), this.paste.focus()),
      add: () => this.paste.value.trim() && this.#change(() => this.#addPasted()),
      name: () => {
        const input = this.part("naming").querySelector("input");
        const body = { author_of_found: input.value.trim() };
        input.value = "";
        this.#change(() => call("PATCH", this.#viewed, body));
      },
      demo: () => this.#change(async () => call("POST", `${await this.#started()}/demo?role=${this.role}`)),
      clear: () => this.#change(async () => (await call("DELETE", this.address), this.#forget())),
      undo: () => this.#change(() => call("PATCH", this.address, { restore: this.#removed.slice(-1).map(({ key }) => key) })),
    };
    const on = (target, event, action) => target?.addEventListener(event, action);
    on(this.box, "click", ({ target }) => actions[target.dataset.action]?.());
    on(this.box, "keydown", (event) => {
      // Enter in an author's name confirms the name. It does not start the analysis.
      if (event.key !== "Enter" || !event.target.matches("input")) return;
      event.preventDefault();
      if (event.target === this.part("author")) actions.add();
      else if (this.part("naming").contains(event.target)) actions.name();
      else event.target.dispatchEvent(new Event("change", { bubbles: true }));
    });
    on(this.part("library"), "change", () => this.#chooseLibrary());
    on(this.part("search"), "input", () => this.#change(() => {}));
    on(this.part("reading"), "change", () => {
      const reading = fieldsOf(this.part("reading").querySelectorAll("[name]"));
      this.#change(() => call("PATCH", this.address, { reading }));
    });
    for (const chooser of [this.part("files"), this.part("folder")]) {
      on(chooser, "change", () => {
        const files = [...chooser.files].map((file) => [file.webkitRelativePath || file.name, file]);
        chooser.value = "";
        this.#change(() => this.#addFiles(files));
      });
    }
    on(this.box, "dragover", ({ dataTransfer }) => this.box.classList.toggle("over", dataTransfer.types.includes("Files")));
    on(this.box, "dragleave", () => this.box.classList.remove("over"));
    on(this.box, "drop", ({ dataTransfer }) => {
      this.box.classList.remove("over");
      const items = [...dataTransfer.items].filter((item) => item.kind === "file");
      const dropped = items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
      this.#change(async () => this.#addFiles((await Promise.all(dropped.map(filesIn))).flat()));
    });
  }

  // Changes take turns, and each ends by showing what the server now holds.
  #change(work, keepsRows = false) {
    this.#pending = this.#pending.then(async () => {
      const problems = [];
      const attempt = async (step) => {
        try {
          return await step();
        } catch (error) {
          if (error.status === 404) this.#forget();
          problems.push({ kind: "unreadable", source: "", message: error.message });
        }
      };
      if (!keepsRows) this.part("tally").textContent = "Reading…";
      await attempt(work);
      const read = this.upload ? await attempt(() => call("GET", this.#viewed)) : null;
      this.#show(read, [...problems, ...(read?.notices ?? [])], keepsRows);
    });
    return this.#pending;
  }

  async #started() {
    this.upload ||= (await call("POST", "/api/uploads")).id;
    remember(this.slot, this.upload);
    return this.address;
  }

  #forget() {
    this.upload = this.part("search").value = "";
    remember(this.slot, "");
  }

  async #addFiles(files) {
    if (!files.length) return;
    const form = filesForm("files", files, this.mostBytes);
    await call("POST", `${await this.#started()}/files`, form);
    if (this.part("library")) (this.part("library").value = ""), this.#chooseLibrary();
  }

  #pasted(id) {
    return { id, text: this.paste.value, author: this.part("author")?.value || null };
  }

  async #addPasted() {
    await call("POST", `${await this.#started()}/texts`, [this.#pasted(`Pasted text ${this.#count + 1}`)]);
    this.paste.value = "";
    remember(`${this.slot} pasted`, "");
  }

  #openPasting() {
    this.part("pasting")?.removeAttribute("hidden");
  }

  // A link's choice counts once, so that it cannot undo a later one at a reload.
  #recallLibrary() {
    const chooser = this.part("library");
    const linked = chooser && "required" in this && new URLSearchParams(location.search).get("library");
    if (linked) history.replaceState(null, "", location.pathname);
    const name = linked || recall(`${this.slot} library`);
    if (chooser) chooser.value = name;
    if (name && !chooser?.value) {
      if (chooser) chooser.value = "";
      remember(`${this.slot} library`, "");
      this.#show(null, [{ kind: "unreadable", source: "", message: `The library ${name} is no longer there.` }]);
      reveal(this.box);
    }
    if (chooser) this.#chooseLibrary();
  }

  #chooseLibrary() {
    this.part("own").hidden = Boolean(this.part("library").value);
    remember(`${this.slot} library`, this.part("library").value);
  }

  #show(read, notices, keepsRows) {
    const hadFocus = this.box.contains(document.activeElement);
    this.#count = read?.texts ?? 0;
    this.#removed = read?.removed ?? [];
    this.box.classList.toggle("filled", this.#count > 0);
    this.part("tally").textContent = read ? this.#tally(read) : "";
    this.box.querySelector('[data-action="clear"]').hidden = this.part("reading").hidden = !this.upload;
    this.part("read").hidden = !this.#count;
    this.part("search").hidden = this.#count < SEARCHABLE && !this.part("search").value;
    this.part("removed").hidden = !this.#removed.length;
    this.part("removed").querySelector("bdi").textContent = this.#removed.at(-1)?.id ?? "";
    this.#showNotices(notices, read?.more_notices);
    this.#showRows(read?.documents ?? [], keepsRows);
    if (read && !keepsRows) this.#showChoices(read);
    if (hadFocus && !(this.box.contains(document.activeElement) && document.activeElement.offsetParent)) {
      const places = ['tbody [tabindex="0"]', '[data-action="files"]'];
      places.map((place) => this.box.querySelector(place)).find((one) => one?.offsetParent)?.focus();
    }
  }

  #showNotices(notices, more) {
    const isProblem = ({ kind }) => ["unreadable", "empty", "unclear"].includes(kind);
    const problems = notices.filter(isProblem).map(problem);
    const notes = notices.filter((one) => !isProblem(one)).map((one) => element("li", {}, one.message));
    if (more) notes.push(element("li", {}, `… and ${counted(more, "other")}.`));
    const folded = this.part("problems");
    if (problems.length !== folded.querySelectorAll("li").length) folded.open = problems.length <= UNFOLDED_PROBLEMS;
    folded.querySelector("summary").textContent = counted(problems.length, "warning");
    for (const [name, items] of Object.entries({ problems, notes })) {
      this.part(name).querySelector("ul").replaceChildren(...items);
      this.part(name).hidden = !items.length;
    }
  }

  // While the user works in the rows they stay in place, and only new ones are added.
  #showRows(documents, keepsRows) {
    const body = this.box.querySelector("tbody");
    if (!keepsRows) body.replaceChildren();
    const shown = new Set([...body.rows].map((row) => row.dataset.key));
    body.append(...documents.filter(({ key }) => !shown.has(key)).map((one) => this.#row(one)));
    this.#rowsChanged();
  }

  #showChoices(read) {
    for (const control of this.part("reading").querySelectorAll("[name]")) setValue(control, read.reading[control.name]);
    const isAlike = this.part("search").value || read.unnamed === read.texts;
    this.part("naming").hidden = !("authors" in this && isAlike && read.found > 1);
    this.part("naming").querySelector("span").textContent = `Author of all ${read.found}`;
    const isCut = read.found > read.documents.length;
    this.part("more").textContent = isCut ? `The first ${read.documents.length} of ${counted(read.found, "text")}.` : "";
  }

  #tally({ texts, authors, unnamed }) {
    const by = this.role !== "questioned" && authors ? ` by ${counted(authors, "author")}` : "";
    return counted(texts, "text") + by + ("authors" in this && unnamed ? `, ${unnamed} with no author` : "");
  }

  #row({ key, id, author, words, opening }) {
    const correct = (work) => this.#change(work, true);
    const name = element("input", { type: "text", value: author ?? "", placeholder: "No author", ariaLabel: `Author of ${id}` });
    const remove = element("button", { type: "button", className: "plain", ariaLabel: `Remove ${id}` }, "×");
    const row = element(
      "tr",
      {},
      element("td", {}, id, element("small", { dir: "auto" }, opening)),
      ...(this.role === "questioned" ? [] : [element("td", {}, name)]),
      element("td", { className: "number" }, words.toLocaleString("en")),
      element("td", { className: "number" }, remove),
    );
    row.dataset.key = key;
    name.addEventListener("change", () => correct(() => call("PATCH", this.address, { authors: { [key]: name.value } })));
    remove.addEventListener("click", () =>
      correct(async () => {
        await call("PATCH", this.address, { remove: [key] });
        const near = (row.nextSibling ?? row.previousSibling)?.querySelector("button");
        this.part("removed").hidden = false;
        if (row.contains(document.activeElement)) (near ?? this.part("removed").querySelector("button")).focus();
        row.remove();
      }),
    );
    return row;
  }
}

function problem({ source, message }) {
  const cause = message.replace(`Cannot read ${source}: `, () => "Not read: ");
  return element("li", {}, element("b", {}, source), cause);
}

// [name, file] for a dropped file, or for all that a dropped folder holds.
async function filesIn(entry) {
  if (entry instanceof File) return [[entry.name, entry]];
  if (entry.isFile) return [[entry.fullPath, await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const child of some) found.push(...(await filesIn(child)));
  }
  return found;
}
