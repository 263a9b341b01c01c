// Forms that start jobs, the page that follows one, and buttons that delete.
import { call, fieldsOf, recall, remember, setValue, valueOf } from "./api.js";
import { Texts } from "./texts.js";

const POLL_MS = 300;

async function explaining(place, work) {
  const mistake = place.querySelector('[data-part="mistake"]');
  try {
    await work();
    mistake.hidden = true;
  } catch (error) {
    Object.assign(mistake, { textContent: error.message, hidden: false });
  }
}

function setUpForm(form) {
  const { analysis } = form.dataset;
  const inputs = [...form.querySelectorAll(".texts")].map((box) => new Texts(box));
  const options = form.querySelectorAll("[data-options] [name]");
  for (const control of analysis === "add" ? [] : options) {
    const key = `${analysis} ${control.name}`;
    const usual = valueOf(control);
    if (recall(key)) setValue(control, recall(key));
    if (valueOf(control) !== usual) control.closest("details")?.setAttribute("open", "");
    control.addEventListener("change", () => remember(key, valueOf(control)));
  }
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    await explaining(form, async () => {
      const request = fieldsOf(options);
      for (const input of inputs) request[input.name] = await input.source();
      const job = await call("POST", `/api/jobs/${analysis}`, request);
      if (analysis === "add") remember("adding", job.id);
      location.href = `/results/${job.id}`;
    });
    form.ariaBusy = null;
  });
}

function follow(panel) {
  const address = `/api/jobs/${panel.dataset.job}`;
  const [label, bar, cancel] = ["label", "progress", "button"].map((tag) => panel.querySelector(tag));
  const poll = async () => {
    await explaining(panel, async () => {
      const { state, stages } = await call("GET", address);
      if (!["queued", "running"].includes(state)) return location.reload();
      const stage = stages.find(({ total }) => total > 1) ?? stages[0];
      const doing = state === "queued" ? "Waiting for an earlier job" : (stage?.title ?? "Analysing");
      const told = `${cancel.disabled ? "Stopping" : doing}…`;
      if (label.textContent !== told) label.textContent = told;
      if (stage?.total > 1) bar.value = stage.done / stage.total;
      else bar.removeAttribute("value");
    });
    setTimeout(poll, POLL_MS);
  };
  cancel.addEventListener("click", () =>
    explaining(panel, async () => {
      await call("POST", `${address}/cancel`);
      cancel.disabled = true;
    }),
  );
  poll();
}

function setUpDeleting(button) {
  button.addEventListener("click", () => {
    if (!confirm(button.dataset.confirm)) return;
    explaining(document, async () => {
      await call("DELETE", button.dataset.delete);
      location.replace(button.dataset.then ?? location.pathname + location.search);
    });
  });
}

// A file dropped beside its box would replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
// Texts that a library has taken in must not be offered to the next one.
if (document.querySelector("[data-done]")?.dataset.done === recall("adding")) {
  for (const key of ["adding", "additions", "additions pasted"]) remember(key, "");
}
document.querySelectorAll("form[data-analysis]").forEach(setUpForm);
document.querySelectorAll("[data-job]").forEach(follow);
document.querySelectorAll("[data-delete]").forEach(setUpDeleting);
