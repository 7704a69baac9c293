// "hsa-let-7a-2-5p" has the words hsa, let, 7a-2 and 5p, and "miR21" has mir and 21.
const wordsOf = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s\b/gu, "").replace(/[‐‑–_]/g, "-")
    .match(/\p{L}+|\p{N}[\p{L}\p{N}]*(?:-\p{N}+\b)?/gu) ?? [];

// Whether a name has every typed word. A word may be cut short or be a plural, but a number is whole.
const matcher = (typed) => {
  const wanted = wordsOf(typed).filter((word) => word !== "of" && word !== "the");
  const fits = (word, own) =>
    /^\p{N}/u.test(word) ? own === word : own.includes(word.replace(/(?<=.{3})(ie)?s$/u, ""));
  return (name) => {
    const words = wordsOf(name);
    return wanted.every((word) => words.some((own) => fits(word, own)));
  };
};
