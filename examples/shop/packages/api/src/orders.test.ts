import { expect, test } from 'vitest';
import { total } from './orders';

test('a large order ships free', () => {
  expect(total([{ sku: 'kettle', quantity: 2, cents: 2500 }])).toBe(5000);
});
