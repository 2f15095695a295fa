#!/bin/sh
# Makes contracts/ from the escrow that comes with Lockstep, and the patch.
set -e
from=node_modules/lockstep/contracts
mkdir -p contracts
cp -R "$from/EscrowManager.sol" "$from/access" "$from/interfaces" contracts
patch -p1 < top-up.patch
