import { create } from 'zustand';
import { persist } from 'zustand/middleware';

interface Choices {
  showsElements: boolean;
  /** The package of the app under test, by device. */
  apps: Partial<Record<string, string>>;
}

/** Choices that belong to this window, and that it keeps over a restart. */
export const useChoices = create(
  persist<Choices>(() => ({ showsElements: false, apps: {} }), { name: 'choices' }),
);

export const showElements = (showsElements: boolean): void => void useChoices.setState({ showsElements });

export const chooseApp = (device: string, app: string | undefined): void =>
  void useChoices.setState(({ apps }) => ({ apps: { ...apps, [device]: app } }));
