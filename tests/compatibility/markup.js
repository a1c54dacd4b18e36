// Finds the elements and attributes that a text uses. The text may be a template or a program.

const DJANGO_TAG = /\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}/g;
const START_TAG = /<([a-z][a-z\d]*)(\s(?:"[^"]*"|[^<>"])*)?>/g;
const ATTRIBUTE = /([\w-]+)(?:="([^"]*)")?/g;

/** Yields each feature with its offset in the text. */
export function* featuresInMarkup(text) {
  const plain = text.replace(DJANGO_TAG, (tag) => " ".repeat(tag.length));
  for (const { 1: tag, 2: attributes = "", index } of plain.matchAll(START_TAG)) {
    yield [`html.elements.${tag}`, index];
    for (const [, name, value] of attributes.matchAll(ATTRIBUTE)) {
      for (const feature of attributeFeatures(tag, name, value)) yield [feature, index];
    }
  }
}

export function attributeFeatures(tag, name, value = "") {
  const words = value.split(" ").filter(Boolean);
  return [`html.elements.${tag}.${name}`, `html.global_attributes.${name}`].flatMap((feature) => [
    feature,
    ...words.flatMap((word) => [`${feature}.${word}`, `${feature}_${word}`]),
  ]);
}
