const $ = s => document.querySelector(s), query = new URLSearchParams(location.search);
const post = (path, data) => fetch('/api/' + path, {method: 'POST', body: new URLSearchParams(data)});
const fields = form => Object.fromEntries(new FormData(form));
const esc = s => s.replace(/[&<>"]/g, c => '&#' + c.charCodeAt(0) + ';');
