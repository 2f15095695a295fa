// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {TimelockController} from "@openzeppelin/contracts/governance/TimelockController.sol";

/// @notice A council proposes, a guardian may veto, and anyone executes until the grace period is over.
contract Governance is TimelockController {
    uint256 private constant MAX_DELAY = 30 days;
    uint256 private constant GRACE_PERIOD = 14 days;

    address public immutable guardian;

    event Vetoed(bytes32 indexed id);

    error DelayTooLong(uint256 delay);
    error NotGuardian(address caller);
    error Expired(bytes32 id);

    constructor(uint256 delay, address council, address guardian_)
        TimelockController(delay, _only(council), _only(address(0)), address(0))
    {
        if (delay > MAX_DELAY) revert DelayTooLong(delay);
        guardian = guardian_;
        _grantRole(CANCELLER_ROLE, address(this));
    }

    function updateDelay(uint256 newDelay) public override {
        super.updateDelay(newDelay);
        if (newDelay > MAX_DELAY) revert DelayTooLong(newDelay);
    }

    function veto(bytes32 id) external {
        if (msg.sender != guardian) revert NotGuardian(msg.sender);
        this.cancel(id);
        emit Vetoed(id);
    }

    function execute(address target, uint256 value, bytes calldata payload, bytes32 predecessor, bytes32 salt)
        public
        payable
        override
        onlyRoleOrOpenRole(EXECUTOR_ROLE)
    {
        _checkNotExpired(hashOperation(target, value, payload, predecessor, salt));
        super.execute(target, value, payload, predecessor, salt);
    }

    function executeBatch(
        address[] calldata targets,
        uint256[] calldata values,
        bytes[] calldata payloads,
        bytes32 predecessor,
        bytes32 salt
    ) public payable override onlyRoleOrOpenRole(EXECUTOR_ROLE) {
        _checkNotExpired(hashOperationBatch(targets, values, payloads, predecessor, salt));
        super.executeBatch(targets, values, payloads, predecessor, salt);
    }

    function _checkNotExpired(bytes32 id) private view {
        if (isOperationReady(id) && block.timestamp > getTimestamp(id) + GRACE_PERIOD) revert Expired(id);
    }

    function _only(address account) private pure returns (address[] memory list) {
        list = new address[](1);
        list[0] = account;
    }
}
