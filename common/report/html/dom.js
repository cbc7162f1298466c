// Builds elements. Strings become text nodes, so nothing of the user's is ever read as markup.

/** make("p.note.quiet", "text", child, ...). Arrays are flattened; null, false and "" are left out. */
function make(selector, ...children) {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElement(tag || "div");
    element.classList.add(...classes);
    return fill(element, children);
}

function fill(element, ...children) {
    element.replaceChildren(...children.flat(Infinity).filter((child) => child));
    return element;
}

function button(selector, action, ...children) {
    const element = make("button" + selector, children);
    element.type = "button";
    element.addEventListener("click", action);
    return element;
}

/** A message, with its `backquoted` names set as code. */
function prose(text) {
    return text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? make("code", part) : part));
}

/** A long name, which may be broken at its dots and brackets rather than anywhere. */
function breakable(name) {
    return name.split(/(?=[.([]|->)(?!\.\d)/).map((part, i) => [i > 0 && make("wbr"), part]);
}

function counted(count, noun, plural = noun + "s") {
    return `${count.toLocaleString("en")} ${Number(count) === 1 ? noun : plural}`;
}

function capitalised(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

function fileName(path) {
    return path.slice(path.lastIndexOf("/") + 1);
}

