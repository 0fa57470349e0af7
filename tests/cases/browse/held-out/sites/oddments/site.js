const $ = s => document.querySelector(s), Q = new URLSearchParams(location.search);
const api = (p, d) => fetch('/api/' + p, {method: 'POST', body: new URLSearchParams(d)});
const say = t => { $('#out').textContent = t; };
const vals = f => Object.fromEntries(new FormData(f));
const onSend = (f, fn) => f.addEventListener('submit', e => { e.preventDefault(); fn(vals(f)); });
function shade(host, html) { const r = host.attachShadow({mode: 'open'}); r.innerHTML = html; return r; }
