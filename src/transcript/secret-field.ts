/** Whether a form's field is masked on the page, and its value kept out of the log. Few schemas mark one, so names count too. */
export function isSecret(key: string, schema: Record<string, unknown>): boolean {
  const named = /pass(word|phrase|code)|secret|api.?key|token$|^(pin|otp)$/i.test(key)
  return schema.format === 'password' || schema.writeOnly === true || named
}
