// One place in a form to give texts: by pasting, by dropping files, or by naming a library.
import { call, counted, element, fieldsOf, recall, remember, setValue } from "./api.js";

const SEARCHABLE = 12;

export class Texts {
  #pending = Promise.resolve();
  #count = 0;

  constructor(box) {
    this.box = box;
    Object.assign(this, box.dataset);
    this.paste = box.querySelector("textarea");
    this.upload = recall(this.slot);
    this.paste.value = recall(`${this.slot} pasted`);
    this.#listen();
    const library = this.part("library");
    if (library) {
      const linked = "required" in this && new URLSearchParams(location.search).get("library");
      library.value = linked || recall(`${this.slot} library`);
      if (!library.value) library.value = "";
      this.#chooseLibrary();
    }
    if (this.paste.value) this.#openPasting();
    // Texts that will be used are never out of sight.
    if (this.upload || this.paste.value || library?.value) box.closest("details")?.setAttribute("open", "");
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

  // What the request says for this field; undefined for an optional one that is empty.
  async source() {
    await this.#pending;
    if (this.part("library")?.value) return { library: this.part("library").value };
    if (this.upload) {
      if (this.paste.value.trim()) await this.#change(() => this.#addPasted());
      if (this.paste.value.trim()) throw new Error(`${this.title}: the pasted text could not be added.`);
      if (this.#count) return { upload: this.upload };
    } else if (this.paste.value.trim()) {
      return [this.#pasted(this.title)];
    }
    if (!("required" in this)) return undefined;
    this.box.querySelector("textarea:not([hidden] *), .drop > .actions button").focus();
    throw new Error(`${this.title}: nothing has been given. Paste a text or choose files.`);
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
    on(this.paste, "input", () => remember(`${this.slot} pasted`, this.paste.value));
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
    const form = new FormData();
    for (const [name, file] of files) form.append("files", file, name);
    // A browser that is refused in mid-upload reports only a broken connection.
    if (files.reduce((sum, [, file]) => sum + file.size, 0) > Number(this.mostBytes)) {
      throw new Error(`These files are larger than the limit of ${this.mostBytes / 2 ** 20} MB. Use the command line for them.`);
    }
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

  #chooseLibrary() {
    this.part("own").hidden = Boolean(this.part("library").value);
    remember(`${this.slot} library`, this.part("library").value);
  }

  #show(read, notices, keepsRows) {
    this.#count = read?.texts ?? 0;
    this.box.classList.toggle("filled", this.#count > 0);
    this.part("tally").textContent = read ? this.#tally(read) : "";
    this.box.querySelector('[data-action="clear"]').hidden = this.part("reading").hidden = !this.upload;
    this.part("read").hidden = !this.#count;
    this.part("search").hidden = this.#count < SEARCHABLE && !this.part("search").value;

    const isProblem = ({ kind }) => ["unreadable", "empty", "unclear"].includes(kind);
    const notes = notices.filter((one) => !isProblem(one)).map((one) => one.message);
    if (read?.more_notices) notes.push(`… and ${counted(read.more_notices, "other")}.`);
    this.part("problems").replaceChildren(...notices.filter(isProblem).map(problem));
    this.part("notes").querySelector("ul").replaceChildren(...notes.map((note) => element("li", {}, note)));
    this.part("notes").hidden = !notes.length;
    if (!read || keepsRows) return;

    for (const control of this.part("reading").querySelectorAll("[name]")) setValue(control, read.reading[control.name]);
    this.box.querySelector("tbody").replaceChildren(...read.documents.map((one) => this.#row(one)));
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
    const correct = (body) => this.#change(() => call("PATCH", this.address, body), true);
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
    name.addEventListener("change", () => correct({ authors: { [key]: name.value } }));
    remove.addEventListener("click", () => {
      ((row.nextSibling ?? row.previousSibling ?? this.box).querySelector("button")).focus();
      row.remove();
      correct({ remove: [key] });
    });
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
