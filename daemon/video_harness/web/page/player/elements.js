const SVG = "http://www.w3.org/2000/svg";

/** An element of class `player-NAME`. */
export function part(tag, name, ...children) {
  const element = document.createElement(tag);
  element.className = `player-${name}`;
  element.append(...children);
  return element;
}

/** `shape` is an SVG path in a 16 by 16 box. */
export function iconButton(label, shape, onClick) {
  const icon = document.createElementNS(SVG, "svg");
  icon.setAttribute("viewBox", "0 0 16 16");
  icon.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", shape);
  const button = part("button", "button", icon);
  button.type = "button";
  button.title = button.ariaLabel = label;
  button.addEventListener("click", onClick);
  return button;
}
