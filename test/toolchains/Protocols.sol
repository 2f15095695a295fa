// SPDX-License-Identifier: MIT
// Timelocks on OpenZeppelin 4.8, deployed in the ways that protocols choose.
pragma solidity ^0.8.20;

import {TimelockController} from "@openzeppelin/contracts/governance/TimelockController.sol";
import {Ownable} from "@openzeppelin/contracts/access/Ownable.sol";
import {UUPSUpgradeable} from "@openzeppelin/contracts-upgradeable/proxy/utils/UUPSUpgradeable.sol";
import {TimelockControllerUpgradeable} from "@openzeppelin/contracts-upgradeable/governance/TimelockControllerUpgradeable.sol";

function only(address account) pure returns (address[] memory list) {
    list = new address[](1);
    list[0] = account;
}

/// It has the ABI of 4.7, where the deployer is an admin.
contract NoAdmin is TimelockController {
    constructor(uint256 d, address[] memory p, address[] memory e) TimelockController(d, p, e, address(0)) {}
}

contract Council is TimelockController, Ownable {
    bytes32 public constant GUARDIAN_ROLE = keccak256("GUARDIAN_ROLE");
    address public immutable guardian;

    constructor(address[] memory members, address guardian_, uint32 delay, bool open)
        TimelockController(delay, members, open ? only(address(0)) : members, msg.sender)
    {
        require(delay >= 3 days && delay <= 14 days, "delay out of range");
        require(guardian_ != address(0) && members.length > 0, "nobody");
        guardian = guardian_;
        _setRoleAdmin(CANCELLER_ROLE, GUARDIAN_ROLE);
        _grantRole(GUARDIAN_ROLE, guardian_);
    }
}

contract OwnInitializer is TimelockControllerUpgradeable {
    constructor() {
        _disableInitializers();
    }

    function initialize(address multisig, uint256 delay) external initializer {
        __TimelockController_init(delay, only(multisig), only(address(0)), address(0));
    }
}

/// Faulty: it takes a delay that is too short.
contract CouncilWithoutDelay is Council {
    constructor(address[] memory members, address guardian_) Council(members, guardian_, 3 days, false) {}

    function schedule(address target, uint256 value, bytes calldata data, bytes32 predecessor, bytes32 salt, uint256 delay)
        public
        override
    {
        super.schedule(target, value, data, predecessor, salt, delay < getMinDelay() ? getMinDelay() : delay);
    }
}

contract Directory {
    address public governor;

    constructor(address governor_) {
        governor = governor_;
    }
}

/// It needs another contract to be deployed, and logs an event of its own.
contract AsksDirectory is TimelockController {
    event CancelledBy(address indexed account);

    constructor(Directory directory) TimelockController(1 days, only(directory.governor()), only(address(0)), address(0)) {}

    function cancel(bytes32 id) public override {
        super.cancel(id);
        emit CancelledBy(msg.sender);
    }
}

contract Uups is TimelockControllerUpgradeable, UUPSUpgradeable {
    uint256 public immutable floor;

    constructor(uint256 floor_) {
        floor = floor_;
        _disableInitializers();
    }

    function initialize(uint256 delay, address[] memory members) external initializer {
        require(delay >= floor, "too short");
        __TimelockController_init(delay, members, members, msg.sender);
    }

    function _authorizeUpgrade(address) internal view override {
        require(msg.sender == address(this), "not the timelock");
    }
}
