// Selectors for the workbench's page.
export const CONTEXT = 'Effective Context';
export const FILES = 'Instruction Files';
export const SESSIONS = 'Past Sessions';

export const ACTIVITY = `.activitybar a[aria-label^="${CONTEXT}"]`;
export const BADGE = `.activitybar .badge[aria-label^="${CONTEXT}"]`;
export const STATUS = '.statusbar-item[id$="effectiveContext.context"]';
export const DIALOG = '.monaco-dialog-box';
export const HOVER = '.monaco-hover';
export const INPUT = '.quick-input-box input';
export const INPUT_MESSAGE = '.quick-input-message';
export const LENS = '.codelens-decoration';
export const NOTIFICATION = '.notification-toast';
export const PICK = '.quick-input-list .monaco-list-row';
export const ACTION = '.action-widget .monaco-list-row.action';

export function getViewSelector(view: string): string {
  return `.sidebar .pane:has(> .pane-header[aria-label^="${view}"])`;
}

/** The rows whose label starts with this text. */
export function getRowSelector(view: string, label: string): string {
  return `${getViewSelector(view)} .monaco-list-row[aria-label^=${JSON.stringify(label)}]`;
}

export function filterByText(selector: string, text: string): string {
  return `${selector}:has-text(${JSON.stringify(text)})`;
}
