// Draws the battlefield. The drawing's unit is an inch of table.

import { colourOf } from "/dom.js";

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}

export function mapDrawing({ width, depth, shapes, tokens }) {
  const size = Math.max(width, depth) / 22; // of a letter
  const ground = [];
  const labels = [];

  // A caption is moved in from the edge by about half of its length. A player's is made small enough for
  // half of the table, since another's may be beside it.
  function write(text, x, y, className = "") {
    if (!text) return;
    const letter = className ? Math.min(size, width / 2 / (text.length * 0.68)) : size;
    const half = Math.min(text.length * letter * 0.34, width / 2);
    const place = { x: Math.min(Math.max(x, half), width - half), y: Math.min(Math.max(y, size * 0.7), depth - size * 0.7) };
    labels.push(shape("text", { ...place, class: className, "font-size": letter }, text));
  }

  function disc(label, [x, y], radius, className) {
    labels.push(shape("g", { class: `disc ${className}` },
      shape("circle", { cx: x, cy: y, r: radius }),
      shape("text", { x, y, "font-size": size * (label.length > 1 ? 0.72 : 0.9) }, label)));
  }

  shapes.forEach(({ shape: kind, box: [x, y, across, down], at, radius, clips, seat, sign, caption }, number) => {
    const colour = colourOf(seat);
    const { above, beside, below } = caption;
    if (kind === "quarters") {
      ground.push(shape("path", { class: "line", d: `M${width / 2},0v${depth}M0,${depth / 2}h${width}` }));
    } else if (kind === "ring") {
      ground.push(shape("circle", { class: `line ${colour}`, cx: at[0], cy: at[1], r: radius }));
    } else if (kind === "zone") {
      let zone = shape("path", { class: `${across && down ? "zone" : "line"} ${colour}`, d: `M${x},${y}h${across}v${down}h${-across}z` });
      clips.forEach((d, step) => {
        const id = `clip-${number}-${step}`;
        ground.push(shape("clipPath", { id }, shape("path", { d, "clip-rule": "evenodd" })));
        zone = shape("g", { "clip-path": `url(#${id})` }, zone);
      });
      ground.push(zone);
      const lines = [above, beside, below].filter(Boolean);
      lines.forEach((text, row) => write(text, at[0], at[1] + (row - (lines.length - 1) / 2) * size * 1.1, colour));
    } else {
      const drawn = Math.max(radius, size * 0.65);
      disc(sign, at, drawn, `marker ${colour}`);
      const lines = [above, beside, below].filter(Boolean);
      const top = at[1] < depth * 0.7 ? at[1] + drawn : at[1] - drawn - lines.length * size * 1.1;
      lines.forEach((text, row) => write(text, at[0], top + size * (0.6 + 1.1 * row)));
    }
  });
  for (const { label, seat, at, marker, ready } of tokens) {
    disc(label, at, size * 0.7, `${marker ? "marker" : ready ? "ready" : ""} ${colourOf(seat)}`);
  }
  const inches = (length, line) => Array.from({ length: Math.floor(length / 6) }, (_, n) => line(6 * (n + 1))).join("");
  const grid = inches(width, (x) => `M${x},0v${depth}`) + inches(depth, (y) => `M0,${y}h${width}`);
  const edge = size * 0.7;
  const viewBox = `${-edge} ${-edge} ${width + 2 * edge} ${depth + 2 * edge}`;
  return shape("svg", { viewBox, role: "img", "aria-label": "The map, with north at the top", "font-size": size },
    shape("rect", { class: "table", width, height: depth }), shape("path", { class: "grid", d: grid }), ...ground, ...labels);
}
