import { sum } from 'tiny-ledger';

export interface Line {
  sku: string;
  quantity: number;
  cents: number;
}

const FREE_SHIPPING_FROM = 5000;
const SHIPPING = 495;

export function total(lines: Line[]): number {
  const goods = sum(lines.map((line) => line.quantity * line.cents));
  return goods >= FREE_SHIPPING_FROM ? goods : goods + SHIPPING;
}
