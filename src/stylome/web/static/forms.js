// Forms that start jobs. What was typed is kept, and a mistake is shown at its field.
import { call, element, explaining, fieldsOf, recall, remember, reveal, setValue, valueOf } from "./api.js";
import { Texts } from "./texts.js";

export function setUpForm(form) {
  const { analysis } = form.dataset;
  const inputs = [...form.querySelectorAll(".texts")].map((box) => new Texts(box));
  const options = [...form.querySelectorAll("[data-options] [name]")];
  const keyOf = (control) => `${analysis} ${control.name}`;
  const typed = options.filter((control) => control.type !== "hidden");
  for (const control of typed) {
    const usual = valueOf(control);
    if (recall(keyOf(control))) setValue(control, recall(keyOf(control)));
    if (valueOf(control) !== usual) reveal(control);
    control.addEventListener("input", () => remember(keyOf(control), valueOf(control)));
  }

  const submit = async () => {
    const request = fieldsOf(options);
    for (const input of inputs) request[input.name] = await input.source(analysis === "add");
    if ("oneAuthor" in form.dataset && !request.author && !request.known.library) request.one_author = true;
    const job = await start(analysis, request);
    if (analysis === "add") {
      // The texts now belong to the job. They come back only if it fails and the user asks.
      const held = Object.fromEntries(typed.map((control) => [keyOf(control), valueOf(control)]));
      for (const input of inputs) held[input.slot] = input.handOver();
      for (const control of typed) remember(keyOf(control), "");
      remember(`sent ${job.id}`, JSON.stringify({ page: location.pathname, held }));
    }
    location.href = `/results/${job.id}`;
  };
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    clearMistake(form);
    await explaining(form, () => submit().catch((error) => showAtField(form, error)));
    form.ariaBusy = null;
  });
}

// The link back from a job that did not finish refills the form that started it.
export function setUpReturn(link) {
  const sent = JSON.parse(recall(`sent ${link.dataset.return}`) || "null");
  if (!sent) return;
  link.href = sent.page;
  link.addEventListener("click", () => Object.entries(sent.held).forEach((pair) => remember(...pair)));
}

async function start(analysis, request) {
  try {
    return await call("POST", `/api/jobs/${analysis}?check=true`, request);
  } catch (error) {
    if (error.status === 409 && request.new && confirm(`${error.message} Add these texts to it?`)) {
      return start(analysis, { ...request, new: false });
    }
    throw error;
  }
}

function showAtField(form, error) {
  const name = CSS.escape(error.field ?? "");
  const control = form.querySelector(`.texts[data-name="${name}"], [data-options] .option [name="${name}"]`);
  if (!control) throw error;
  // The API names each faulty field before its mistake. The others are shown in their turn.
  const own = error.status === 422 ? error.message.match(/: (.*?\.)(?: \S+: |$)/)?.[1] : null;
  const told = element("p", { id: "mistake", className: "mistake", role: "alert" }, own ?? error.message);
  const isTexts = control.matches(".texts");
  if (isTexts) control.querySelector(":scope > p").after(told);
  else control.parentNode.append(told);
  control.ariaInvalid = "true";
  control.setAttribute("aria-errormessage", told.id);
  reveal(control);
  const places = ["tbody input:placeholder-shown", "textarea", ".drop > .actions button", "select"];
  const visible = places.flatMap((place) => [...control.querySelectorAll(place)]).find((one) => one.offsetParent);
  (isTexts ? visible : control).focus();
  told.scrollIntoView({ block: "nearest" });
}

function clearMistake(form) {
  form.querySelector(".mistake")?.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
}
