const NOT_IN_A_NAME = new RegExp(
  [
    String.raw`[^\p{L}\p{Nd}_]`,
    // Go 1.26 knows Unicode 15.0. These ranges hold the letters and digits added up to 17.0, and no older one.
    String.raw`[\u{88f}\u{c5c}\u{cdc}\u{1c89}-\u{1c8a}\u{a7cb}-\u{a7cf}\u{a7d2}\u{a7d4}\u{a7da}-\u{a7f1}]`,
    String.raw`[\u{105c0}-\u{105f3}\u{10940}-\u{10959}\u{10d40}-\u{10d85}\u{10ec2}-\u{10ec7}]`,
    String.raw`[\u{11380}-\u{113d3}\u{116d0}-\u{116e3}\u{11bc0}-\u{11bf9}\u{11db0}-\u{11de9}]`,
    String.raw`[\u{13460}-\u{143fa}\u{16100}-\u{16139}\u{16d40}-\u{16d79}\u{16ea0}-\u{16ed3}]`,
    String.raw`[\u{16ff2}-\u{16ff3}\u{187f8}-\u{187ff}\u{18cff}\u{18d09}-\u{18df2}\u{1ccf0}-\u{1ccf9}]`,
    String.raw`[\u{1e5d0}-\u{1e6ff}\u{2b73a}-\u{2b73f}\u{2cea2}-\u{2cead}\u{2ebf0}-\u{2ee5d}]`,
    String.raw`[\u{323b0}-\u{33479}]`,
  ].join('|'),
  'gu',
);

/** The white space that separates operands, and that a trim marker removes. */
export function isSpace(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d;
}

export function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

/** The end of the run of letters, digits and underscores that starts at `start`. */
export function endOfName(text: string, start: number): number {
  NOT_IN_A_NAME.lastIndex = start;
  return NOT_IN_A_NAME.exec(text)?.index ?? text.length;
}
