// Posts one action with all its values, then shows the outcome in `out`.
async function save(action, values, out, words) {
  const fields = new URLSearchParams(values instanceof HTMLFormElement ? new FormData(values) : values);
  await fetch(`/api/${action}?delay=120`, { method: "POST", body: `${fields};` });
  out.textContent = words;
}
