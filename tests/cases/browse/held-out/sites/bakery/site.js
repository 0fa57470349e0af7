const $ = (q, root = document) => root.querySelector(q);
const $$ = (q, root = document) => [...root.querySelectorAll(q)];
const fields = form => Object.fromEntries(new FormData(form));
const param = name => new URLSearchParams(location.search).get(name) || "";
const shop = (path, data = {}) => fetch("/api/" + path, {method: "POST", body: new URLSearchParams(data)});
const notice = text => { $(".notice").textContent = text; };
const basket = () => JSON.parse(sessionStorage.basket || "[]");
async function add(item) { await shop("basket/add", {item}); sessionStorage.basket = JSON.stringify([...basket(), item]); notice(item + " added to your basket."); }
