// The suite's access to the page. It runs in the editor's extension host.
import { setTimeout as sleep } from 'node:timers/promises';
import type { GeometryActions } from './driver/geometry-actions.ts';
import type { PageActions } from './driver/page-actions.ts';

type Actions = PageActions & GeometryActions;

export interface Run {
  /** The workspace: a git checkout that holds a copy of examples/shop. */
  workspace: string;
  home: string;
  managed: string;
  /** The directory of the real package bun-types. */
  bunTypes: string;
  /** This project's root. */
  root: string;
  bridge: string;
  grep?: string;
}

/** Filled in when the suite is bundled. */
declare const RUN: Run;
export const run = RUN;

/** The text of each visible match, without waiting for one. */
export const getTexts = createAction('getTexts');
/** Waits for a visible match, and clicks the first. */
export const click = createAction('click');
export const getRows = createAction('getRows');
export const getStyle = createAction('getStyle');
export const clickInRow = createAction('clickInRow');
export const hover = createAction('hover');
export const fillInput = createAction('fillInput');
export const getInputValue = createAction('getInputValue');
export const pressKey = createAction('pressKey');
export const doubleClickButton = createAction('doubleClickButton');
export const getSidebarWidth = createAction('getSidebarWidth');
export const getVisibleRowTexts = createAction('getVisibleRowTexts');

/** The text of all visible matches, one below the other. */
export async function getText(selector: string): Promise<string> {
  return (await getTexts(selector)).join('\n');
}

/** Polls `check` until it stops throwing, since the page renders asynchronously. `check` must have no side effects. */
export async function waitUntil<T>(check: () => T | PromiseLike<T>, timeoutMs = 20_000): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

function createAction<Name extends keyof Actions>(name: Name) {
  return ((...args: unknown[]) => callBridge(name, ...args)) as Actions[Name];
}

export async function callBridge(name: string, ...args: unknown[]): Promise<unknown> {
  const response = await fetch(run.bridge, { method: 'POST', body: JSON.stringify({ name, args }) });
  const { value, error } = (await response.json()) as { value?: unknown; error?: string };
  if (error !== undefined) throw new Error(error);
  return value;
}
