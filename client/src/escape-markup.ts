/** Notifications render `[text](target)` as a link, and quick picks render `$(name)` as an icon. This prevents both. */
export function escapeMarkup(text: string): string {
  return text.replace(/([\]$])\(/g, '$1\u200b(');
}
