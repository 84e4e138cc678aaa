// Builds the map from the SVG elements that the server sends, each as [tag, attributes, children].
// Words only ever become text nodes, so a name can never be markup.

export function mapDrawing([tag, attributes, children]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.map((child) => (typeof child === "string" ? child : mapDrawing(child))));
  return element;
}
