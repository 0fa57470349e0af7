const $ = (s, root = document) => root.querySelector(s);
const $$ = (s, root = document) => [...root.querySelectorAll(s)];
const query = new URLSearchParams(location.search);
const post = (path, data) => fetch('/api/' + path, {method: 'POST', body: new URLSearchParams(data)});
const matches = (text, q) => q.toLowerCase().split(/[^a-z0-9]+/).every(w => text.toLowerCase().includes(w.replace(/s$/, '')));
function onSend(form, path, then) {
  form.addEventListener('submit', async e => {
    e.preventDefault();
    const data = new FormData(form);
    await post(path, data);
    then(Object.fromEntries(data), form);
  });
}
