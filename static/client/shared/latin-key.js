// Lets a letter or a digit be a shortcut on every keyboard layout.

/**
 * Returns the key's name, with a letter in lower case. Where the layout or an input method puts no
 * Latin letter or digit on a key, it returns the one that a US keyboard has there.
 * @param {KeyboardEvent} event
 */
export function latinKey({ key, code }) {
  if (/^[a-z\d]$/i.test(key)) return key.toLowerCase();
  // Latin layouts such as Dvorak move punctuation onto the letters' keys, and it stays punctuation.
  const isPunctuation = /^[!-~]$/.test(key);
  const byPosition = code.startsWith("Digit") || (code.startsWith("Key") && !isPunctuation);
  return byPosition ? code.slice(-1).toLowerCase() : key;
}
