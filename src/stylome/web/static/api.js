// Calls of the HTTP API, and what the pages remember across a reload.

export async function call(method, address, body) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = isJson ? { "Content-Type": "application/json" } : {};
  const response = await fetch(address, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(() => {
    throw new Error("The server does not answer. Is “stylome serve” still running?");
  });
  const answer = await response.json().catch(() => null);
  if (response.status === 401) {
    location.href = `/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`;
    throw new Error("Your session has ended. Sign in again.");
  }
  if (response.ok) return answer;
  const message = answer?.error ?? `The request failed with status ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status, field: answer?.field });
}

// `files` are pairs of a name and a file.
export function filesForm(field, files, mostBytes) {
  // A browser that is refused in mid-upload reports only a broken connection.
  if (files.reduce((sum, [, file]) => sum + file.size, 0) > Number(mostBytes)) {
    throw new Error(`That is more than the limit of ${mostBytes / 2 ** 20} MB. Use the command line for it.`);
  }
  const form = new FormData();
  for (const [name, file] of files) form.append(field, file, name);
  return form;
}

// Shows in the place's own spot why the work failed.
export async function explaining(place, work) {
  const mistake = place.querySelector('[data-part="mistake"]');
  try {
    await work();
    mistake.hidden = true;
  } catch (error) {
    Object.assign(mistake, { textContent: error.message, hidden: false });
  }
}

// What will be used is never out of sight.
export function reveal(control) {
  Object.assign(control.closest("details") ?? {}, { open: true, hidden: false });
}

// For this tab alone, and gone when it closes.
export const recall = (key) => sessionStorage.getItem(key) ?? "";

export function remember(key, value) {
  sessionStorage.removeItem(key);
  try {
    if (value) sessionStorage.setItem(key, value);
  } catch {
    // A text too long for the browser to store stays in its box.
  }
}

export const valueOf = (control) => (control.type === "checkbox" ? String(control.checked) : control.value);

export function setValue(control, value) {
  if (control.type === "checkbox") control.checked = String(value) === "true";
  else control.value = value ?? "";
}

// Controls as a request's fields. An empty one keeps its default.
export function fieldsOf(controls) {
  const fields = {};
  for (const control of controls) {
    const value = valueOf(control).trim();
    const separator = { words: /[\s,;]+/, names: /\s*[,;]\s*/ }[control.dataset.kind];
    if (value) fields[control.name] = separator ? value.split(separator).filter(Boolean) : value;
  }
  return fields;
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // Strings become text, never markup.
  return made;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
