// A long table is one stop for Tab. The arrow keys move between its rows.

const controlsOf = (row) => [...row.querySelectorAll("input, button")];

// Gives the function to call when the rows have changed.
export function rove(body) {
  let current;
  const update = () => {
    if (current?.parentNode !== body) current = body.rows[0];
    for (const row of body.rows) for (const control of controlsOf(row)) control.tabIndex = row === current ? 0 : -1;
  };
  body.addEventListener("focusin", ({ target }) => {
    current = target.closest("tr");
    update();
  });
  body.addEventListener("keydown", (event) => {
    const next = { ArrowDown: current.nextElementSibling, ArrowUp: current.previousElementSibling }[event.key];
    if (!next) return;
    event.preventDefault();
    controlsOf(next)[controlsOf(current).indexOf(event.target)].focus();
  });
  update();
  return update;
}
