function post(path, body) {
  return fetch('/api/' + path, {method: 'POST', body: new URLSearchParams(body)});
}
function wire(root) {
  root.querySelectorAll('form[data-to]').forEach(form => form.addEventListener('submit', async event => {
    event.preventDefault();
    const data = new FormData(form), note = form.nextElementSibling, d = form.dataset;
    await post(d.to, data);
    if (d.need && ![...new URLSearchParams(d.need)].every(([k, v]) => data.get(k) === v)) {
      note.textContent = d.bad;
      return;
    }
    if (d.next) { location.href = d.next; return; }
    note.textContent = d.ok.replace(/\{(\w+)\}/g, (_, k) => data.getAll(k).join(', ') || 'none');
    const box = form.closest('dialog');
    if (box) { box.after(note); box.close(); }
  }));
}
async function act(button, path, item, message) {
  await post(path, {item});
  button.parentNode.textContent = message;
}
function later(id, target, ms) {
  const box = document.getElementById(target);
  box.textContent = 'Loading…';
  fetch('/api/content?delay=' + ms).then(() => {
    box.replaceChildren(document.getElementById(id).content.cloneNode(true));
    wire(box);
  });
}
addEventListener('DOMContentLoaded', () => wire(document));
