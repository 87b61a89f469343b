const DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** A candidate in line with the current button is preferred to a nearer one at the side. */
const SIDEWAYS_WEIGHT = 3;

/** Makes the buttons in `container` one tab stop, inside which the arrow keys, Home and End move the focus. */
export function enableArrowKeys(container: HTMLElement): void {
  const buttons = [...container.querySelectorAll('button')];
  const setTabStop = (tabStop: EventTarget | null | undefined) => {
    for (const button of buttons) button.tabIndex = button === tabStop ? 0 : -1;
  };
  setTabStop(buttons.find(({ ariaPressed }) => ariaPressed === 'true') ?? buttons[0]);
  container.addEventListener('focusin', ({ target }) => target instanceof HTMLButtonElement && setTabStop(target));
  container.addEventListener('keydown', (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = DIRECTIONS[event.key];
    if (direction) findNeighbor(buttons, event.target as HTMLElement, direction)?.focus();
    else if (event.key === 'Home' || event.key === 'End') buttons.at(event.key === 'Home' ? 0 : -1)?.focus();
    else return;
    event.preventDefault();
  });
}

function findNeighbor(buttons: HTMLElement[], current: HTMLElement, [x, y]: [number, number]): HTMLElement | undefined {
  const from = current.getBoundingClientRect();
  const candidates = buttons.flatMap((button) => {
    const to = button.getBoundingClientRect();
    const gapX = Math.max(to.left - from.right, from.left - to.right);
    const gapY = Math.max(to.top - from.bottom, from.top - to.bottom);
    const [forwardGap, sidewaysGap] = x === 0 ? [gapY, gapX] : [gapX, gapY];
    const isAhead = (to.left - from.left) * x + (to.top - from.top) * y > 0 && forwardGap > -1;
    return isAhead ? { button, distance: forwardGap + SIDEWAYS_WEIGHT * Math.max(sidewaysGap + 1, 0) } : [];
  });
  return candidates.sort((a, b) => a.distance - b.distance)[0]?.button;
}
