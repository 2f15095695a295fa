// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Has a parameter of every kind of ABI type, and asks a helper for its fee.
contract Registry {
    struct Entry {
        string name;
        int64 score;
        bytes3[2] tags;
    }

    event Listed(address indexed owner, string indexed name, Entry entry);
    error TooLow(int64 score);

    uint128 public immutable fee;
    int256 public total;
    mapping(address => int64) public scoreOf;

    constructor(Prices prices) {
        fee = prices.fee();
        require(fee > 0, "no fee is set");
    }

    function list(Entry calldata entry) external payable {
        require(msg.value >= fee, "the fee is short");
        if (entry.score < -1000) revert TooLow(entry.score);
        total += int256(entry.score) - scoreOf[msg.sender];
        scoreOf[msg.sender] = entry.score;
        emit Listed(msg.sender, entry.name, entry);
    }

    function sum(uint8[][] calldata rows) external pure returns (uint256 result, bool isEmpty) {
        for (uint256 i; i < rows.length; ++i) for (uint256 k; k < rows[i].length; ++k) result += rows[i][k];
        isEmpty = rows.length == 0;
    }
}

contract Prices {
    uint128 public fee;

    function set(uint128 newFee) external {
        fee = newFee;
    }
}
