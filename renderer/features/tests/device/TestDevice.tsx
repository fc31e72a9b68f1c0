import { MousePointerClick, Plus } from 'lucide-react';
import { type JSX, useRef, useState } from 'react';
import type { DeviceAction } from '#shared/actions/catalogue';
import { newError } from '#shared/errors';
import { choiceLines, scrollTo } from '#shared/flows/element-steps';
import type { Selector } from '#shared/flows/selector';
import { type Line, stepsText } from '#shared/flows/yaml-writer';
import { formatCrash } from '#shared/runs/evidence';
import { stepsOf } from '#shared/runs/fold';
import type { Element, Screen } from '#shared/screen/model';
import { asLiteral } from '#shared/selectors/literals';
import { matchesOf } from '#shared/selectors/match';
import { shorten } from '#shared/text';
import { call } from '../../../api/client';
import { DevicePane } from '../../../components/device/DevicePane';
import type { LiveDevice } from '../../../components/device/use-live-device';
import { usePointing } from '../../../components/screen/pointing';
import { during } from '../../../stores/device-store';
import { act } from '../../../stores/manual-input';
import { addCheck, useRecordings } from '../../../stores/recording-store';
import { editableSteps, insertAtCursor } from '../../../stores/tests-store';
import { report } from '../../../ui/alert';
import { Select } from '../../../ui/fields';
import { ElementMenu } from './ElementMenu';

/** The step for a button beside the screen, or for the address bar. */
function lineOf({ action, ...args }: DeviceAction): Line {
  if (action === 'home') return { command: 'pressKey', value: 'Home' };
  return 'url' in args && args.url
    ? { command: 'openLink', value: asLiteral(args.url) }
    : { command: action };
}

/** The live device beside a test. `file` is the test that a click adds steps to. */
export function TestDevice({ liveDevice, file }: { liveDevice: LiveDevice; file?: string }): JSX.Element {
  const { device, frame, seen, driven, live } = liveDevice;
  const recording = useRecordings((all) => all[device.id]);
  const [controls, setControls] = useState(false);
  const [chosen, choose] = useState<{ element: Element; screen: Screen }>();
  /** The screen from before the person scrolled to find an element, which is where a replay will be. */
  const scrolled = useRef<{ from: Screen; direction?: string }>(undefined);
  const pointing = usePointing(frame?.screen);
  const canAdd =
    file !== undefined && !recording && !live?.run.manual && device.capabilities.includes('tree');
  const adds = canAdd && !controls;

  const addSteps = async (lines: Line[], { evenIfFailing = false } = {}): Promise<string | undefined> => {
    if (file === undefined) return undefined;
    await editableSteps(file);
    const given = stepsText(lines);
    const { steps, failure } = await during(
      device.id,
      'acting',
      call('flows.try', { device: device.id, steps: given }),
    );
    if (failure !== undefined && !evenIfFailing) return failure;
    scrolled.current = undefined;
    await insertAtCursor(file, steps);
    return undefined;
  };
  const onAction = (action: DeviceAction): void => {
    if (!seen) return;
    if (action.action !== 'scroll')
      return void addSteps([lineOf(action)]).then(
        (failure) => failure && report(newError.USAGE(failure, 'No step was added.')),
        report,
      );
    scrolled.current = { from: scrolled.current?.from ?? seen.screen, direction: action.direction };
    act(seen, action);
  };
  const scrollsFor = (selector: Selector | undefined): Line[] => {
    const { from, direction } = scrolled.current ?? {};
    return from && selector && matchesOf(selector, from).length === 0 ? [scrollTo(selector, direction)] : [];
  };
  const open = (element: Element | undefined): void =>
    choose(element && seen && { element, screen: seen.screen });
  const crash = live?.run.start.kind === 'manual' ? stepsOf(live.run).at(-1)?.crash : undefined;

  const tools = (
    <div className="segments" role="group" aria-label="What a click on the screen does">
      <button
        aria-pressed={adds}
        disabled={!canAdd}
        title="A click offers steps for the element"
        onClick={() => setControls(false)}
      >
        <Plus /> Add steps
      </button>
      <button
        aria-pressed={!adds}
        title="The mouse, the wheel and the keyboard control the device"
        onClick={() => setControls(true)}
      >
        <MousePointerClick /> Control
      </button>
    </div>
  );
  const pick = (_: unknown, element: Element | undefined): void =>
    element && seen && addCheck(seen, element.index);
  return (
    <DevicePane
      liveDevice={liveDevice}
      pointing={pointing}
      onAim={
        driven ? undefined : adds ? (_, element) => open(element) : recording?.isPicking ? pick : undefined
      }
      onAction={adds ? onAction : undefined}
      tools={tools}
    >
      {crash && (
        <p className="notice bad device-note" role="alert">
          {formatCrash(crash)}
        </p>
      )}
      {adds && frame && (
        <div className="device-note">
          <Select
            aria-label="Add a step for an element"
            value=""
            disabled={driven}
            options={['', ...frame.screen.elements.map(({ index }) => String(index))]}
            titleOf={(index) => {
              const element = frame.screen.elements[Number(index) - 1];
              return element
                ? `${index}  ${element.role} ${shorten(element.label || (element.caption ?? ''), 60)}`
                : 'Click an element, or choose it here';
            }}
            onValue={(index) => open(frame.screen.elements[Number(index) - 1])}
          />
        </div>
      )}
      {adds && chosen && !driven && (
        <ElementMenu
          key={chosen.element.index}
          {...chosen}
          onAdd={(choice, selector, options) =>
            addSteps(
              [...scrollsFor(selector), ...choiceLines(choice, selector, chosen.element, chosen.screen)],
              options,
            )
          }
          onClose={() => choose((now) => (now === chosen ? undefined : now))}
        />
      )}
    </DevicePane>
  );
}
