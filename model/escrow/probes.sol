// Reads the escrow's two counters that have no getter, on state that is then rolled back.
abstract contract EscrowProbes is LockstepCalls {
    uint8 private constant ERC721 = 2;
    uint256 private constant ADMIN = 1;

    // With the token swapped for one that says the escrow holds all there can be, the surplus gives the reserve away.
    function reserve(uint8 assetType, address token, uint256 id) internal rolledBack returns (uint256) {
        uint256 most = assetType == ERC721 ? 1 : type(uint256).max;
        // PUSH32 answer, PUSH0, MSTORE, PUSH1 32, PUSH0, RETURN.
        vm.etch(token, abi.encodePacked(hex"7f", assetType == ERC721 ? uint160(named("escrow")) : most, hex"5f5260205ff3"));
        Result memory result = ask(named("escrow"), abi.encodeWithSignature("getSweepableAmount(uint8,address,uint256)", assetType, token, id));
        if (!result.ok || result.data.length != 32 || uint256(bytes32(result.data)) > most) surprise("getSweepableAmount", result);
        return most - uint256(bytes32(result.data));
    }

    // deactivateModule reverts with the count, or succeeds if it is zero.
    function activeEscrows(address account) internal rolledBack returns (uint256 count) {
        bytes32 moduleType = bytes32(ask(named("escrow"), abi.encodeWithSignature("moduleTypeOf(address)", account)).data);
        Result memory result;
        if (moduleType == 0) {
            moduleType = keccak256("FUZZ_ESCROW_TEST_MODULE");
            result = asAdmin(abi.encodeWithSignature("registerModule(bytes32,address)", moduleType, account));
            if (!result.ok) surprise("registerModule", result);
        }
        result = asAdmin(abi.encodeWithSignature("deactivateModule(bytes32,address)", moduleType, account));
        if (result.ok) return 0;
        if (result.data.length == 68) count = uint256(bytes32(slice(result.data, 36, 68)));
        bytes memory refusal = abi.encodeWithSignature("EscrowManager__ModuleHasActiveEscrows(address,uint256)", account, count);
        if (count == 0 || keccak256(result.data) != keccak256(refusal)) surprise("deactivateModule", result);
    }

    function asAdmin(bytes memory data) private returns (Result memory result) {
        result = send(named("timelock"), named("escrow"), 0, data);
        if (result.ok || bytes4(result.data) != bytes4(keccak256("Unauthorized()"))) return result;
        address owner = address(uint160(uint256(bytes32(ask(named("escrow"), abi.encodeWithSignature("owner()")).data))));
        send(owner, named("escrow"), 0, abi.encodeWithSignature("grantRoles(address,uint256)", named("timelock"), ADMIN));
        return send(named("timelock"), named("escrow"), 0, data);
    }
}
