// Text for messages and labels.

export const plural = (amount: number, noun: string) =>
  `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

/** VS Code turns [text](url) in a message into a link, and $(name) in a label into an icon. This prevents both. */
export const plain = (text: string) => text.replaceAll("](", "] (").replaceAll("$(", "$ (");
