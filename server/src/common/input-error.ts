/** An error in what the user asked for. Adapters show its message without a stack trace. */
export class InputError extends Error {
  override name = 'InputError';
}
