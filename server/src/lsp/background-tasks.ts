/** Tracks the scheduled and running background work, so that the server can report when it is idle. */
export class BackgroundTasks {
  private readonly pending = new Set<object>();
  private readonly idleListeners: (() => void)[] = [];
  private readonly onChange: () => void;
  private readonly onError: (error: unknown) => void;
  private isStopped = false;

  constructor(onChange: () => void, onError: (error: unknown) => void) {
    this.onChange = onChange;
    this.onError = onError;
  }

  get isIdle(): boolean {
    return this.pending.size === 0;
  }

  /** Starts `work`. An error is reported and does not affect other work. */
  run(work: () => unknown): void {
    if (this.isStopped) return;
    const task = Promise.resolve()
      .then(work)
      .catch(this.onError)
      .finally(() => this.remove(task));
    this.add(task);
  }

  /** Returns a function that schedules `work` after `delayMs`, replacing the run that it scheduled before. */
  debounce(work: () => unknown): (delayMs: number) => void {
    let timer: NodeJS.Timeout | undefined;
    return (delayMs) => {
      clearTimeout(timer);
      this.add(work);
      timer = setTimeout(() => {
        this.run(work);
        this.remove(work);
      }, delayMs);
    };
  }

  async waitUntilIdle(): Promise<void> {
    if (!this.isIdle) await new Promise<void>((resolve) => this.idleListeners.push(resolve));
  }

  /** No work starts after this call. */
  stop(): void {
    this.isStopped = true;
  }

  private add(task: object): void {
    this.pending.add(task);
    if (!this.isStopped) this.onChange();
  }

  private remove(task: object): void {
    this.pending.delete(task);
    if (!this.isStopped) this.onChange();
    if (this.isIdle) for (const resolve of this.idleListeners.splice(0)) resolve();
  }
}
