// Every row is in the page, but only a screenful or two is laid out: that keeps long lists quick.
const list = document.getElementById("rows");
const form = document.getElementById("filter");
const more = document.getElementById("more");
const rows = [...list.children];
const batch = Number(list.dataset.batch);
const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
let texts;
let limit = batch;

function show() {
  const choice = new FormData(form);
  const words = plain(choice.get("words")).split(/\s+/).filter(Boolean);
  const state = choice.get("state");
  const collection = choice.get("collection");
  if (words.length) texts ??= rows.map((row) => plain(row.firstElementChild.textContent));
  const shown = [];
  let matches = 0;
  rows.forEach((row, index) => {
    const match =
      words.every((word) => texts[index].includes(word)) &&
      (!state || row.dataset.state === state) &&
      (!collection || row.dataset.collections.split(" ").includes(collection));
    const hidden = !match || ++matches > limit;
    if (row.hidden !== hidden) row.hidden = hidden;
    if (!hidden) shown.push(row);
  });
  const [found, all] = [matches, rows.length].map((number) => number.toLocaleString("en"));
  form.elements.count.value = matches ? `${found} of ${all}` : "Nothing matches";
  more.hidden = matches <= limit;
  return shown;
}

form.addEventListener("input", () => {
  limit = batch;
  show();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  show()[0]?.querySelector("a")?.focus();
});
more.addEventListener("click", () => {
  const next = limit;
  limit *= 2;
  show()[next].querySelector("a")?.focus();
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== form.elements.words) {
    event.preventDefault();
    form.elements.words.focus();
  }
});
// Going back restores what was typed, and fires no input event.
addEventListener("pageshow", show);
