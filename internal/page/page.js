"use strict";

// data.go describes the data. Strings reach the document only through `element`.
const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function button(className, action, ...children) {
  return Object.assign(element("button", className, ...children), { onclick: action });
}

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const stepOf = ([file, line, column, text]) => ({ file: data.files[file], line, column, text: data.texts[text] });
const placeOf = (step) => `${step.file.name}:${step.line}`;
const shortPlaceOf = (step) => placeOf(step).split("/").slice(-2).join("/");

// Items: each row of the profile, then each site that is in none.

for (const site of data.sites) {
  site.at = stepOf(site.at);
  for (const key of ["kind", "pkg", "fn", "subject", "rule", "cost", "price", "remedy", "heading"]) {
    site[key] = data.texts[site[key] ?? 0];
  }
}
const items = (data.rows ?? []).map((row) => ({ ...row, at: stepOf(row.at), sites: row.sites.map((i) => data.sites[i]) }));
const measured = new Set(items.flatMap((item) => item.sites));
for (const site of data.sites) {
  if (!measured.has(site)) items.push({ at: site.at, sites: [site], objects: 0, bytes: 0 });
}
items.forEach((item, id) => {
  const site = item.sites[0];
  item.id = id;
  item.kind = site.kind;
  item.subject = item.sites.length > 1 ? item.sites.map((s) => s.subject).join(" or ") : site.subject;
  item.size = item.sites.length > 1 || site.cost === "free" ? 0 : site.bytes ?? 0;
  item.promise = promiseOf(site);
  ((item.at.file.items ??= {})[item.at.line] ??= []).push(item);
});

// promiseOf guesses how much a look at a site is worth, without a profile.
function promiseOf(site) {
  if (site.kind === "loop") return 100;
  if (site.cost === "free") return 0;
  return 1 + 16 * !!site.fix + 8 * !!site.cold + 4 * !!site.variable + 2 * !!site.loop + (site.cost === "always");
}

// Filters and orders, each with its default first.

const costs = {
  "May allocate or spin": (site) => site.cost !== "free",
  ...(data.rows && { "In the profile": (site) => measured.has(site) }),
  "Always allocates": (site) => site.cost === "always",
  "Sometimes allocates": (site) => site.cost === "conditional",
  "Allocates in a loop": (site) => site.loop && site.cost !== "free",
  "Only a rare path needs it": (site) => site.cold,
  "Has a fix": (site) => site.fix,
  "Allocates nothing": (site) => site.cost === "free",
  "Any cost": () => true,
};
const byPromise = (a, b) => b.promise - a.promise || b.size - a.size;
const orders = {
  ...(data.rows && {
    "Most allocations": (a, b) => b.objects - a.objects || byPromise(a, b),
    "Most bytes": (a, b) => b.bytes - a.bytes || byPromise(a, b),
  }),
  "Most promising": byPromise,
  "Largest": (a, b) => b.size - a.size,
  "Source order": (a, b) => (a.at.file.name > b.at.file.name) - (a.at.file.name < b.at.file.name) || a.at.line - b.at.line || a.at.column - b.at.column,
};

function offer(id, names) {
  for (const name of names) $(id).add(new Option(name, name));
}
const distinct = (key) => [...new Set(data.sites.map((site) => site[key]))].filter(Boolean).sort();
offer("package", distinct("pkg"));
offer("rule", distinct("rule"));
offer("cost", Object.keys(costs));
offer("order", Object.keys(orders));

let listed = [];
let chosen = null;

function filter() {
  const [pkg, rule, cost] = [$("package").value, $("rule").value, costs[$("cost").value]];
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const haystack = (site) => (site.haystack ??= `${placeOf(site.at)} ${site.fn} ${site.rule} ${site.at.text}`.toLowerCase());
  const matches = (site) =>
    (!pkg || site.pkg === pkg) && (!rule || site.rule === rule) && cost(site) && words.every((word) => haystack(site).includes(word));
  listed = items.filter((item) => item.sites.some(matches)).sort(orders[$("order").value]);
  $("count").textContent = `${listed.length.toLocaleString("en")} of ${items.length.toLocaleString("en")}`;
  $("list").replaceChildren();
  $("list").scrollTop = 0;
  extendList(0);
  choose(listed[0]);
}

// The list, which grows as it is scrolled.

const pageLength = 100;
const largestShare = data.rows?.[0].percent;

function extendList(index) {
  const list = $("list");
  list.append(...listed.slice(list.childElementCount, index + pageLength).map(listItem));
}

function listItem(item) {
  const site = item.sites[0];
  const node = element("div", `item ${item.kind}`,
    element("span", "subject", item.subject),
    element("span", "figure", figureOf(item)),
    element("span", "place", shortPlaceOf(item.at), site.fn && ` · ${site.fn}`),
    element("span", "tag", item.sites.length > 1 ? count(item.sites.length, "site") : labelOf(site)));
  if (item.objects) {
    node.appendChild(element("span", "bar")).style.cssText = `justify-self: start; width: ${(100 * item.percent) / largestShare}%`;
  }
  return Object.assign(node, { id: `item${item.id}`, role: "option", title: item.subject, onclick: () => choose(item) });
}

function figureOf(item) {
  if (item.objects) return item.percent < 0.05 ? "<0.1%" : `${item.percent.toFixed(1)}%`;
  return item.size && !data.rows ? `${item.size.toLocaleString("en")} B` : "";
}

const labelOf = (site) => site.rule || { runtime: "runtime", callee: "in callee", stack: "stack" }[site.kind];

function choose(item) {
  chosen = item;
  $("list").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  $("list").removeAttribute("aria-activedescendant");
  if (!item) {
    $("detail").replaceChildren(element("p", "empty", items.length ? "No site passes the filters." : "Nothing here allocates or spins."));
    return;
  }
  const index = listed.indexOf(item);
  if (index >= 0) {
    if (index >= $("list").childElementCount) extendList(index);
    const node = $("list").children[index];
    node.ariaSelected = "true";
    node.scrollIntoView({ block: "nearest" });
    $("list").setAttribute("aria-activedescendant", node.id);
  }
  history.replaceState(null, "", `#${item.id}`);
  showDetail(item);
  showSource(item.at);
}

// The detail: cost, remedy and causes.

function showDetail(item) {
  const measure = item.objects && element("p", "measured",
    element("strong", "", figureOf(item)), ` of the profile's allocations: ${item.amount}`, item.sites.length > 1 && `; ${item.at.text}`);
  $("detail").replaceChildren(...[measure, ...item.sites.map(siteDetail)].filter(Boolean));
  $("detail").scrollTop = 0;
}

function siteDetail(site) {
  const facts = [["Cost", site.price], ["Remedy", site.remedy]].filter(([, text]) => text);
  return element("div", `site ${site.kind}`,
    element("div", "about",
      element("span", "tag", labelOf(site)),
      button("place", () => showSource(site.at), placeOf(site.at), site.at.column && `:${site.at.column}`, site.fn && ` in ${site.fn}`)),
    element("h2", "", site.at.text),
    element("dl", "", ...facts.flatMap(([name, text]) => [element("dt", "", name), element("dd", "", text)])),
    site.causes && element("h3", "", site.heading),
    site.causes && causeList(site.causes, site.kind === "heap", { steps: 40, drawn: new Set() }));
}

// causeList draws callees at once while the budget lasts, and later on request.
function causeList(causes, blames, budget) {
  budget.steps -= causes.length;
  const list = element("ul", "causes");
  for (const cause of causes) {
    const steps = cause.steps.map((step, i) => stepButton(stepOf(step), blames && !cause.callee && i === cause.steps.length - 1));
    list.append(element("li", "", ...steps, cause.callee && calleeList(data.leaks[cause.callee], budget)));
  }
  return list;
}

function calleeList(leak, budget) {
  const draw = (budget) => {
    const list = causeList(leak.causes, true, budget);
    if (leak.folded) list.append(element("li", "", element("span", "more", `and ${leak.folded} more, which explain -all shows`)));
    return list;
  };
  const again = budget.drawn.has(leak);
  if (leak.foreign ? budget.opened : !again && leak.causes.length <= Math.min(budget.steps, 10)) {
    budget.drawn.add(leak);
    return draw(budget);
  }
  const fold = element("details", "", element("summary", "more", leak.foreign ? endOf(leak) : again ? "as above" : `${count(leak.causes.length, "cause")} in there`));
  fold.fill = () => fold.children.length > 1 || fold.append(draw({ steps: 20, drawn: new Set(), opened: leak.foreign }));
  fold.ontoggle = fold.fill;
  return fold;
}

// endOf tells where the nearest cause in another module ends.
function endOf(leak) {
  const [cause] = leak.causes;
  if (cause.callee) return endOf(data.leaks[cause.callee]);
  const step = stepOf(cause.steps.at(-1));
  return element("span", "", "in the end ", element("strong", "", step.text), ` (${shortPlaceOf(step)})`);
}

function stepButton(step, blame) {
  const node = button(blame ? "step blame" : "step", () => {
    showSource(step);
    node.ariaCurrent = "step";
  }, element("span", "", step.text), element("code", "", linesOf(step.file)[step.line]?.trim()), element("span", "place", shortPlaceOf(step)));
  return node;
}

// The source. Lines have one height, so a chunk needs no content until it is near.

const chunkLength = 100;
const lineHeight = parseFloat(getComputedStyle($("code")).getPropertyValue("--line"));
const nearby = new IntersectionObserver((seen) => seen.forEach((s) => s.isIntersecting && s.target.fill()), { root: $("code"), rootMargin: "800px" });
let shownFile = null;

// linesOf returns a file's lines by number.
function linesOf(file) {
  return (file.lines ??= file.text ? Object.fromEntries(file.text.replace(/\n$/, "").split("\n").map((line, i) => [i + 1, line])) : {});
}

// openersOf returns, for each line that starts inside a comment or a raw string, what opened that.
function openersOf(file) {
  if (!file.openers) {
    file.openers = {};
    let number = 1;
    for (const [token] of (file.text ?? "").matchAll(/\n|\/\/.*|\/\*[^]*?\*\/|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g)) {
      for (const character of token) {
        if (character === "\n") file.openers[++number] = token === "\n" ? "" : token[0] === "`" ? "`" : "/*";
      }
    }
  }
  return file.openers;
}

const tokens = /(\/\/.*|\/\*.*?(?:\*\/|$))|(`[^`]*`?|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b\d[\w.]*)|\b(break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import|interface|map|package|range|return|select|struct|switch|type|var)\b|[\p{L}_][\p{L}\p{N}_]*|\s+|[^]/gu;

// highlight colours a line, and underlines the token at a column, which counts bytes.
function highlight(line, opener, column) {
  const offset = column ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(new TextEncoder().encode(line).subarray(0, column - 1)).length : -1;
  const node = element("span", "text");
  for (const match of (opener + line).matchAll(tokens)) {
    const text = match.index ? match[0] : match[0].slice(opener.length);
    const className = match[1] ? "comment" : match[2] ? "literal" : match[3] ? "keyword" : "";
    node.append(match.index - opener.length === offset ? element("mark", className, text) : className ? element("span", className, text) : text);
  }
  node.normalize();
  return node;
}

function sourceLine(file, number, column) {
  const here = (file.items?.[number] ?? []).filter((item) => item.sites[0].cost !== "free" || item === chosen);
  const node = element("div", here.length ? `line marked ${here[0].kind}` : "line", highlight(linesOf(file)[number], openersOf(file)[number] ?? "", column));
  for (const item of here) {
    const note = button(`tag ${item.kind}`, () => choose(item), item.objects && `${figureOf(item)} `, item.subject.length > 60 ? `${item.subject.slice(0, 60)}…` : item.subject);
    node.append(Object.assign(note, { tabIndex: -1, title: item.at.text }));
  }
  node.dataset.line = number;
  return node;
}

function openFile(file) {
  shownFile = file;
  nearby.disconnect();
  const chunks = [];
  for (const number of Object.keys(linesOf(file)).map(Number)) {
    if (chunks.at(-1)?.at(-1) === number - 1 && chunks.at(-1).length < chunkLength) chunks.at(-1).push(number);
    else chunks.push([number]);
  }
  $("file").textContent = file.name + (file.text ? "" : chunks.length ? " (excerpts)" : " (its source is not in this page)");
  $("code").replaceChildren(...chunks.map((numbers, i) => {
    const chunk = element("div", "chunk");
    chunk.style.height = `${numbers.length * lineHeight}px`;
    if (i > 0 && chunks[i - 1].at(-1) !== numbers[0] - 1) chunk.style.marginTop = `${2 * lineHeight}px`;
    chunk.numbers = numbers;
    chunk.fill = () => chunk.firstChild || chunk.append(...numbers.map((number) => sourceLine(file, number)));
    nearby.observe(chunk);
    return chunk;
  }));
}

function showSource(step) {
  $("detail").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const code = $("code");
  const previous = code.querySelector(".here");
  previous?.replaceWith(sourceLine(shownFile, Number(previous.dataset.line)));
  if (step.file !== shownFile) openFile(step.file);
  const chunk = [...code.children].find((chunk) => chunk.numbers.includes(step.line));
  if (!chunk) return;
  chunk.fill();
  const line = sourceLine(step.file, step.line, step.column);
  line.classList.add("here");
  chunk.children[step.line - chunk.numbers[0]].replaceWith(line);
  code.scrollTo(0, line.offsetTop - code.clientHeight / 3);
}

// Keys.

function moveInList(distance) {
  choose(listed[Math.max(0, Math.min(listed.length - 1, listed.indexOf(chosen) + distance))]);
  $("list").focus({ preventScroll: true });
}

function moveInSteps(distance) {
  const fold = $("detail").querySelector("[aria-current] + details");
  if (fold && distance > 0) Object.assign(fold, { open: true }).fill();
  const steps = [...$("detail").querySelectorAll(".step")].filter((step) => !step.closest("details:not([open])"));
  const step = steps[steps.findIndex((step) => step.ariaCurrent) + distance];
  step?.focus();
  step?.click();
}

const anywhere = { j: () => moveInList(1), k: () => moveInList(-1), n: () => moveInSteps(1), p: () => moveInSteps(-1), "/": () => $("search").focus() };
const keys = {
  list: {
    ...anywhere, ArrowDown: anywhere.j, ArrowUp: anywhere.k, Enter: anywhere.n,
    PageDown: () => moveInList(10), PageUp: () => moveInList(-10), Home: () => moveInList(-Infinity),
  },
  search: { Enter: () => moveInList(0), ArrowDown: () => moveInList(0) },
};

document.addEventListener("keydown", (event) => {
  const action = (keys[event.target.id] ?? (event.target.matches("select") ? { "/": anywhere["/"] } : anywhere))[event.key];
  if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
});
$("filters").addEventListener("input", filter);
$("list").addEventListener("scroll", ({ target: list }) => {
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) extendList(list.childElementCount);
});

const total = (test) => data.sites.filter(test).length;
$("summary").textContent = [
  `${count(total((site) => site.cost === "always"), "site")} always allocating`,
  `${total((site) => site.cost === "conditional").toLocaleString("en")} sometimes`,
  `${total((site) => site.cost === "free").toLocaleString("en")} never`,
  count(total((site) => site.kind === "loop"), "busy loop"),
].join(" · ");

const linked = items[location.hash.slice(1)];
filter();
if (linked?.at) choose(linked);
$("list").focus({ preventScroll: true });
