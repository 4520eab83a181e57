/** Whether a form's field is masked on the page and kept out of the log. Few schemas mark secrets, so the name counts too. */
export function isSecret(key: string, schema: Record<string, unknown>): boolean {
  const named = /pass(word|phrase|code)|secret|api.?key|token$|^(pin|otp)$/i.test(key)
  return schema.format === 'password' || schema.writeOnly === true || named
}
