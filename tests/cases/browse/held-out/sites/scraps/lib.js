const $ = (s, root = document) => root.querySelector(s);
const $$ = (s, root = document) => [...root.querySelectorAll(s)];
const post = (path, data = {}) => fetch("/api/" + path, { method: "POST", body: new URLSearchParams(data) });
const say = (text, id = "out") => { document.getElementById(id).textContent = text; };
