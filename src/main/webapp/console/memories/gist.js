/** The start of a text, never cut within a character. @param {string} text @param {number} characters */
export function gist(text, characters) {
  const start = [...text.slice(0, 2 * characters)].slice(0, characters).join("");
  return start === text ? text : `${start}…`;
}
