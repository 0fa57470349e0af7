const $ = (q, root = document) => root.querySelector(q);
const $$ = (q, root = document) => [...root.querySelectorAll(q)];
const fields = form => Object.fromEntries(new FormData(form));
const param = name => new URLSearchParams(location.search).get(name) || "";
const tell = (path, data = {}) => fetch("/api/" + path, {method: "POST", body: new URLSearchParams(data)});
function note(text) { $("#note").textContent = text; }
