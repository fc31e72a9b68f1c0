import type { JSX } from 'react';
import type { Setup } from '#shared/contract';
import { type Provider, providers } from '#shared/providers';
import { openSettings } from '../../stores/app-store';
import { useSetup } from '../../stores/setup-store';
import { Button } from '../../ui/Button';
import { Item } from './Item';

/** The hosted service that has no key yet. A server of one's own seldom needs one. */
function lackingKey({ settings: { model }, key, modelFromVariables }: Setup): Provider | undefined {
  if (!model || key !== 'none' || modelFromVariables) return undefined;
  const { origin, protocol } = new URL(model.baseUrl);
  if (protocol !== 'https:') return undefined;
  return model.provider
    ? providers[model.provider]
    : Object.values(providers).find(({ baseUrl }) => `${baseUrl}/`.startsWith(`${origin}/`));
}

export function ModelItem(): JSX.Element | undefined {
  const setup = useSetup((state) => state.setup);
  if (!setup) return undefined;
  const { planner, problem } = setup;
  const keyless = lackingKey(setup);
  const unmet = (advice: JSX.Element, fix: string): JSX.Element => (
    <Item title="Model" isMet={false} isOptional={planner.kind !== 'model' && !problem}>
      {advice}
      <Button onClick={openSettings}>{fix}</Button>
    </Item>
  );

  if (problem)
    return unmet(
      <p className="notice warn">
        <strong>{problem.message}</strong> {problem.next}
      </p>,
      'Open Settings…',
    );
  if (keyless)
    return unmet(
      <p className="notice warn">
        <strong>{keyless.title} needs an API key.</strong> Create one in your account there, and paste it into
        Settings.
      </p>,
      'Enter the key…',
    );
  if (planner.kind !== 'model')
    return unmet(
      <p>
        A model plans the steps of a goal. Without a model, the literal planner follows the steps that you
        write.
      </p>,
      'Choose a model…',
    );
  return (
    <Item title="Model" isMet>
      <p>{planner.name} will propose the actions.</p>
    </Item>
  );
}
