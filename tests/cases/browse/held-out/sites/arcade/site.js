const $ = (q, root = document) => root.querySelector(q);
const $$ = (q, root = document) => [...root.querySelectorAll(q)];
const fields = form => Object.fromEntries(new FormData(form));
const param = name => new URLSearchParams(location.search).get(name) || "";
const ping = (path, data = {}) => fetch("/api/" + path, {method: "POST", body: new URLSearchParams(data)});
const flash = text => { $("#flash").textContent = text; };
