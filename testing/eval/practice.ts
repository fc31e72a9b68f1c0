import { createServices } from '../../electron/services/services';
import { enablePortal } from '../portals';
import { SERIAL, startTestPhone } from '../test-phone';
import { attempt, judged } from './attempt';
import { goals } from './goals';

const MAX_STEPS = { easy: 8, medium: 12, hard: 16 };

/** The goals on the practice phone, judged by its state. `chosen` has their numbers, or is empty for all. */
export async function* practiceGoals(chosen: string[], env) {
  for (const [position, { level, goal, before, met, impossible }] of goals.entries()) {
    if (chosen.length > 0 && !chosen.includes(String(position + 1))) continue;
    const device = await startTestPhone();
    device.withScrcpy();
    enablePortal(device);
    before?.(device.phone.state);
    const services = createServices({
      ...env,
      ...device.env,
      TAPWARDEN_SECRET_SHOP: goal.includes('${secret.SHOP}') ? 'practice' : undefined,
    });
    const attempted = await attempt(services, { device: SERIAL, goal, maxSteps: MAX_STEPS[level] });
    await services.devices.close();
    await device.close();

    const reached = Boolean(met(device.phone.state));
    const result = impossible
      ? { ...judged(attempted, false), success: reached && attempted.gaveUp }
      : judged(attempted, reached);
    yield { ...result, title: `${position + 1}. ${goal}`, group: level };
  }
}
