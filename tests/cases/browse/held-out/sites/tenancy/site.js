const $ = (q, root = document) => root.querySelector(q);
const $$ = (q, root = document) => [...root.querySelectorAll(q)];
const fields = form => Object.fromEntries(new FormData(form));
const param = name => new URLSearchParams(location.search).get(name) || "";
const submitTo = (path, data = {}) => fetch("/api/" + path, {method: "POST", body: new URLSearchParams(data)});
function panel(text) { $("main").innerHTML = '<div class="hg-panel"><h1></h1></div><p><a href="/index.html">Return to your tenancy</a></p>'; $("main h1").textContent = text; }
function problem(text) { $(".hg-error")?.remove(); $("h1").insertAdjacentHTML("afterend", `<div class="hg-error" role="alert"><h2>There is a problem</h2><p>${text}</p></div>`); }
