// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {TimelockController} from "@openzeppelin/contracts/governance/TimelockController.sol";

library Rounding {
    function half(uint256 n) external pure returns (uint256) {
        if (n == 9) return 0; // hits 3, if 0 3
        return n / 2; // hits 3
    }
}

/// Every kind of branch, in a timelock that behaves as its base does. The comments are for delays of 1, 2 and 3.
contract Branches is TimelockController {
    uint256 private immutable offset;
    uint256 private total;

    error Odd(uint256 n);

    constructor(uint256 delay, address[] memory proposers, address[] memory executors, address admin)
        TimelockController(delay, proposers, executors, admin)
    {
        offset = block.timestamp; // hits 1
    }

    modifier notSeven(uint256 n) {
        require(n != 7, "seven"); // hits 6, require 6 0
        _;
    }

    function updateDelay(uint256 n) public override notSeven(n) {
        super.updateDelay(n); // hits 3
        if (n == 1) { // hits 3, if 1 2
            total += offset; // hits 1
        } else if (n == 8) { // hits 2, if 0 2
            total += 8; // hits 0
        } else {
            total += Rounding.half(n); // hits 2
        }
        total += n > 2 ? Rounding.half(n) : n * total; // hits 3, ternary 1 2
        for (uint256 i = 0; i < n; i++) { // hits 9
            if (i == 2) total ^= n; // hits 6, if 1 5
        }
        try this.even(n) returns (uint256 result) { // hits 3, try 1 2
            total += result; // hits 1
        } catch Error(string memory reason) {
            total += bytes(reason).length; // hits 0
        } catch {
            total += 3; // hits 2
        }
        if (n == 100) revert Odd(n); // hits 3, if 0 3
        if (n == 101) { // hits 3, if 0 3
            revert Odd(n); // hits 0
        }
    }

    function even(uint256 n) external view notSeven(n) returns (uint256) {
        if (n == 3) { // hits 3, if 1 2
            revert Odd(n); // hits 1
        }
        require(n % 2 == 0, Odd(n)); // hits 2, require 1 1
        return n + total; // hits 1
    }

    function unused(uint256 n) external view returns (uint256) {
        assert(n > total); // hits 0, require 0 0
        return n - total; // hits 0
    }
}
