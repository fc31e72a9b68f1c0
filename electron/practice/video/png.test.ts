import { expect, it } from 'vitest';
import { canvasOf } from '../../images/edits';
import { Phone } from '../phone';
import { draw } from '../ui/draw';

it.each([undefined, { width: 7, height: 13 }])('a PNG decodes to the drawn pixels, at %j', async (size) => {
  const picture = draw(new Phone().scene(), size);
  const decoded = await canvasOf(await picture.encode('png'));
  expect(decoded.data().equals(picture.data())).toBe(true);
});
