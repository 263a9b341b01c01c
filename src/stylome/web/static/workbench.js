// What every page loads: the page that follows a job, and buttons that start jobs or delete.
import { call, explaining, filesForm, recall, remember } from "./api.js";
import { setUpForm, setUpReturn } from "./forms.js";
import { rove } from "./rows.js";

const POLL_MS = 300;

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
      cancel.disabled = true;
      await call("POST", `${address}/cancel`).catch((error) => {
        cancel.disabled = false;
        throw error;
      });
    }),
  );
  cancel.hidden = false;
  poll();
}

function setUpDeleting(button, number) {
  button.addEventListener("click", () => {
    if (!confirm(button.dataset.confirm)) return;
    explaining(document, async () => {
      await call("DELETE", button.dataset.delete);
      if (!button.dataset.then) remember("deleted", String(number));
      location.replace(button.dataset.then ?? location.pathname + location.search);
    });
  });
}

function start(address, body) {
  return explaining(document, async () => {
    location.href = `/results/${(await call("POST", address, body())).id}`;
  });
}

function setUpStarting(button) {
  const { start: address, library } = button.dataset;
  button.addEventListener("click", () => start(address, () => ({ library })));
}

function setUpRerun(button) {
  const chooser = button.nextElementSibling;
  button.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () =>
    start("/api/jobs/rerun", () => {
      const [file] = chooser.files;
      chooser.value = "";
      return filesForm("record", [[file.name, file]], chooser.dataset.mostBytes);
    }),
  );
}

// A file dropped beside its box would replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
document.querySelectorAll("form[data-analysis]").forEach(setUpForm);
document.querySelectorAll("[data-return]").forEach(setUpReturn);
document.querySelectorAll("[data-start]").forEach(setUpStarting);
document.querySelectorAll("[data-rerun]").forEach(setUpRerun);
document.querySelectorAll("[data-job]").forEach(follow);
document.querySelectorAll("tbody[data-roving]").forEach(rove);
document.querySelector("[data-sign-out]")?.addEventListener("submit", () => sessionStorage.clear());

const deleting = [...document.querySelectorAll("[data-delete]")];
deleting.forEach(setUpDeleting);
// A deletion reloads the page, and the focus goes to what has taken the deleted one's place.
if (recall("deleted")) {
  const near = deleting[recall("deleted")] ?? deleting.at(-1);
  (near && !near.dataset.then ? near : document.querySelector("main")).focus();
  remember("deleted", "");
}
