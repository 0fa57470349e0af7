const $ = (s, r = document) => r.querySelector(s);
const $$ = (s, r = document) => [...r.querySelectorAll(s)];
const query = new URLSearchParams(location.search);
const api = (path, data = {}) => fetch('/api/' + path, {method: 'POST', body: new URLSearchParams(data)});
const values = f => Object.fromEntries([...f.elements].filter(e => e.name && (e.type !== 'radio' || e.checked)).map(e => [e.name, e.type === 'checkbox' ? +e.checked : e.value.trim()]));
const esc = s => String(s).replace(/[&<>"]/g, c => '&#' + c.charCodeAt(0) + ';');
const submit = (f, act) => f.addEventListener('submit', e => { e.preventDefault(); act(values(f), f); });
const matches = (text, q) => q.toLowerCase().split(/\s+/).every(w => text.toLowerCase().includes(w));
const flash = t => { $('#flash').textContent = t; };
