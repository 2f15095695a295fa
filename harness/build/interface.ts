/** Checks that a user's artifact can stand in for one of the world's contracts. */
import { functions, functionsOf, known } from '../../model/abi/catalog.ts';
import { InputError } from '../errors.ts';
import { type ArtifactFile, NO_ARGUMENTS } from './artifact-file.ts';
import type { Replaceable } from './build.ts';

export function checkInterface(role: Replaceable, artifact: ArtifactFile): void {
  const { file, name, constructorTypes } = artifact;
  const present = new Set(artifact.functions.map(({ signature }) => signature));
  if (role === 'timelock' && present.has('TIMELOCK_ADMIN_ROLE()')) {
    throw new InputError(
      `${file}: abi: ${name} has TIMELOCK_ADMIN_ROLE, so it is an OpenZeppelin 4.x timelock, which is not supported. The model is of 5.x.`,
    );
  }

  const initializer = known(functionsOf[role], 'initialize').signature;
  if (`initialize${constructorTypes}` === initializer) present.add(initializer);
  const missing = functions.filter((fn) => fn.contract === role && fn.specified && !present.has(fn.signature));
  const faults =
    missing.length > 0
      ? [`lacks functions that the model of "${role}" needs:${missing.map((fn) => `\n  ${fn.signature}`).join('')}`]
      : [];
  if (constructorTypes !== NO_ARGUMENTS && `initialize${constructorTypes}` !== initializer) {
    faults.unshift(
      `has a constructor that takes ${constructorTypes}, but it must take nothing, or the arguments of ${initializer}`,
    );
  }
  if (faults.length > 0) throw new InputError(`${file}: abi: ${name} ${faults.join('. It also ')}`);
}
