/** A command sets `refused` itself. For `failed` it throws an Error, whose message is all that the user sees. */
export const EXIT = { fine: 0, refused: 1, failed: 2 } as const;
