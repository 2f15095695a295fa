// What follows is the same in every exported test. It relies on the constants above it.
interface LockstepVm {
    struct Log {
        bytes32[] topics;
        bytes data;
        address emitter;
    }

    function chainId(uint256 id) external;
    function deal(address account, uint256 balance) external;
    function etch(address account, bytes calldata code) external;
    function getArtifactPathByCode(bytes calldata code) external view returns (string memory);
    function getCode(string calldata artifact) external view returns (bytes memory);
    function getLabel(address account) external view returns (string memory);
    function getRecordedLogs() external returns (Log[] memory);
    function indexOf(string calldata text, string calldata part) external pure returns (uint256);
    function label(address account, string calldata name) external;
    function prank(address sender, address origin) external;
    function recordLogs() external;
    function revertToStateAndDelete(uint256 snapshot) external returns (bool);
    function roll(uint256 blockNumber) external;
    function skip(bool skipped, string calldata reason) external;
    function snapshotState() external returns (uint256);
    function split(string calldata text, string calldata delimiter) external pure returns (string[] memory);
    function toString(bytes calldata value) external pure returns (string memory);
    function toString(uint256 value) external pure returns (string memory);
    function warp(uint256 timestamp) external;
}

// Calls, and failure messages that say which build is at fault and where.
abstract contract LockstepCalls {
    LockstepVm internal constant vm = LockstepVm(address(uint160(uint256(keccak256("hevm cheat code")))));
    // Enough for any getter or probe, yet a loop ends.
    uint256 private constant CALL_GAS = 200_000_000;

    struct Result {
        bool ok;
        bytes data;
        LockstepVm.Log[] logs;
    }

    string internal build;
    string private stage;

    // Also frees the memory that the function used, which a long trace would run out of.
    modifier during(string memory name) {
        stage = name;
        uint256 free;
        assembly { free := mload(0x40) }
        _;
        assembly { mstore(0x40, free) }
    }

    function fail(string memory what) internal view {
        revert(string.concat("[", build, "] ", stage, ": ", what));
    }

    function send(address from, address to, uint256 value, bytes memory data) internal returns (Result memory) {
        return send(from, to, value, CALL_GAS, data);
    }

    function send(address from, address to, uint256 value, uint256 gasLimit, bytes memory data)
        internal
        returns (Result memory result)
    {
        vm.recordLogs();
        vm.prank(from, from);
        (result.ok, result.data) = to.call{value: value, gas: gasLimit}(data);
        result.logs = vm.getRecordedLogs();
    }

    function ask(address to, bytes memory data) internal view returns (Result memory result) {
        (result.ok, result.data) = to.staticcall{gas: CALL_GAS}(data);
    }

    function slice(bytes memory data, uint256 start, uint256 end) internal pure returns (bytes memory part) {
        part = new bytes(end - start);
        for (uint256 i; i < part.length; ++i) part[i] = data[start + i];
    }

    // A selector if there is one, and then the words: small ones in decimal, and the others in hex.
    function show(bytes memory data) internal pure returns (string memory text) {
        uint256 head = data.length % 32;
        if (data.length > 1024) return string.concat(vm.toString(data.length), " bytes");
        text = string.concat(head == 0 ? "" : vm.toString(slice(data, 0, head)), "(");
        for (uint256 i = head; i < data.length; i += 32) {
            bytes memory word = slice(data, i, i + 32);
            uint256 number = abi.decode(word, (uint256));
            text = string.concat(text, i == head ? "" : ", ", number < 2 ** 128 ? vm.toString(number) : vm.toString(word));
        }
        return string.concat(text, ")");
    }

    function show(Result memory result) internal pure returns (string memory) {
        return string.concat(result.ok ? "returns " : "reverts ", show(result.data));
    }
}

// Finds the code to test, and deploys it.
abstract contract LockstepDeployment is LockstepCalls {
    bool internal constant REQUIRED = true;
    bool internal constant OPTIONAL = false;

    bool internal isEmbedded;
    mapping(bytes32 codeHash => address) private libraries;
    mapping(address proxy => address) private beacons;
    address[2][] private upgrades;
    string private openImplementation;

    // Forge prints these with -vv.
    event log(string);

    function beaconCode() internal pure virtual returns (bytes memory);
    function proxyCode() internal pure virtual returns (bytes memory);

    function chooseBuild(string[4] memory artifacts) internal {
        build = "the project's build";
        for (uint256 i; i < artifacts.length; ++i) {
            if (projectCode(artifacts[i]).length > 0) return;
        }
        if (!MAY_TEST_EMBEDDED) {
            fail("this project has none of the contracts. Name them at the top of this file, or export with --artifacts");
        }
        isEmbedded = true;
        build = "the EMBEDDED build, as this project has none of the contracts";
    }

    function codeOf(string memory artifact, bool required, function() returns (bytes memory) embedded)
        internal
        returns (bytes memory code)
    {
        code = projectCode(artifact);
        emit log(string.concat(artifact, code.length > 0 ? ": from this project" : ": EMBEDDED"));
        if (code.length > 0) return code;
        if (!isEmbedded) {
            if (required) fail(string.concat("this project has no ", artifact, ". Name it at the top of this file"));
            build = string.concat(build, ", embedded ", artifact);
        }
        return embedded();
    }

    // Empty if the project has no such contract. Forge has linked the code, and deployed its libraries.
    function projectCode(string memory artifact) private view returns (bytes memory) {
        Result memory result = ask(address(vm), abi.encodeCall(vm.getCode, (artifact)));
        if (result.ok) {
            bytes memory code = abi.decode(result.data, (bytes));
            if (code.length == 0) fail(string.concat(artifact, " is an interface or an abstract contract"));
            // For a name that it did not just compile, forge reads whatever an earlier build left in out/.
            if (ask(address(vm), abi.encodeCall(vm.getArtifactPathByCode, (code))).ok) return code;
        } else {
            // Any other error, such as an ambiguous name, is no reason to fall back on an embedded copy.
            string memory reason = abi.decode(slice(result.data, 4, result.data.length), (string));
            if (!contains(reason, "no matching artifact") && !contains(reason, "not allowed to be accessed")) {
                fail(string.concat(artifact, ": ", reason, ". Name one contract at the top of this file"));
            }
        }
        // The file may have moved.
        string[] memory parts = vm.split(artifact, ":");
        return parts.length > 1 ? projectCode(parts[parts.length - 1]) : bytes("");
    }

    function contains(string memory text, string memory part) private pure returns (bool) {
        return vm.indexOf(text, part) != type(uint256).max;
    }

    function startChain(uint256 timestamp, uint256 blockNumber) internal {
        // PUSH0, PUSH0, PUSH0, MCOPY.
        if (tryCreate(builder, hex"5f5f5f5e") == address(0)) fail("the fixtures need evm_version cancun or later");
        vm.chainId(1);
        vm.warp(timestamp);
        vm.roll(blockNumber);
    }

    function addAccount(address account, string memory name, uint256 balance) internal {
        vm.label(account, name);
        vm.deal(account, balance);
    }

    function link(bytes memory code, uint256 offset, bytes memory libraryCode) internal {
        bytes32 hash = keccak256(libraryCode);
        if (libraries[hash] == address(0)) libraries[hash] = create("a library", builder, libraryCode);
        for (uint256 i; i < 20; ++i) code[offset + i] = bytes20(libraries[hash])[i];
    }

    // For a library whose address was compiled into the contracts that use it.
    function placeLibrary(address place, bytes memory code) internal {
        vm.etch(place, create("a library", builder, code).code);
    }

    function deployAt(address place, address deployer, bytes memory code) internal {
        string memory name = vm.getLabel(place);
        if (create(name, deployer, code) != place) fail(string.concat(name, " is not at its address"));
    }

    // Behind a beacon proxy, unless its constructor takes the initial values and so reverts without them.
    function deployProtocol(address place, address deployer, bytes memory code, bytes memory initialization, bool initialize)
        internal
    {
        address implementation = tryCreate(builder, code);
        if (implementation == address(0)) {
            return deployAt(place, deployer, bytes.concat(code, slice(initialization, 4, initialization.length)));
        }
        tryToInitialize(string.concat(vm.getLabel(place), " implementation"), implementation, initialization);
        beacons[place] = create("a beacon", builder, bytes.concat(beaconCode(), abi.encode(implementation, builder)));
        deployAt(place, deployer, bytes.concat(proxyCode(), abi.encode(beacons[place], initialize ? initialization : bytes(""))));
    }

    function prepareUpgrade(address place, bytes memory code, bytes memory initialization) internal {
        string memory name = string.concat(vm.getLabel(place), " upgrade implementation");
        address implementation = create(name, builder, code);
        tryToInitialize(name, implementation, initialization);
        upgrades.push([beacons[place], implementation]);
    }

    function upgrade() internal {
        for (uint256 i; i < upgrades.length; ++i) {
            Result memory result = send(builder, upgrades[i][0], 0, abi.encodeWithSignature("upgradeTo(address)", upgrades[i][1]));
            if (!result.ok) fail(string.concat("the beacon ", show(result)));
        }
    }

    function tryToInitialize(string memory name, address implementation, bytes memory initialization) private {
        if (send(outsider, implementation, 0, initialization).ok) openImplementation = name;
    }

    // Checked after the steps, so that it does not hide their failure.
    function expectLockedImplementations() internal during("deployment") {
        if (bytes(openImplementation).length > 0) fail(string.concat("anyone can initialize the ", openImplementation));
    }

    function create(string memory name, address from, bytes memory code) private returns (address created) {
        created = tryCreate(from, code);
        if (created == address(0)) fail(string.concat(name, " could not be deployed"));
    }

    function tryCreate(address from, bytes memory code) private returns (address created) {
        vm.prank(from, from);
        assembly { created := create(0, add(code, 32), mload(code)) }
    }
}

// Reads the escrow's two counters that have no getter, on state that is then rolled back.
abstract contract LockstepProbes is LockstepCalls {
    uint8 private constant ERC721 = 2;
    uint256 private constant ADMIN = 1;

    modifier rolledBack() {
        uint256 snapshot = vm.snapshotState();
        _;
        vm.revertToStateAndDelete(snapshot);
    }

    // With the token swapped for one that says the escrow holds all there can be, the surplus gives the reserve away.
    function reserve(uint8 assetType, address token, uint256 id) internal rolledBack returns (uint256) {
        uint256 most = assetType == ERC721 ? 1 : type(uint256).max;
        // PUSH32 answer, PUSH0, MSTORE, PUSH1 32, PUSH0, RETURN.
        vm.etch(token, abi.encodePacked(hex"7f", assetType == ERC721 ? uint160(escrow) : most, hex"5f5260205ff3"));
        Result memory result = ask(escrow, abi.encodeWithSignature("getSweepableAmount(uint8,address,uint256)", assetType, token, id));
        if (!result.ok || result.data.length != 32 || uint256(bytes32(result.data)) > most) surprise("getSweepableAmount", result);
        return most - uint256(bytes32(result.data));
    }

    // deactivateModule reverts with the count, or succeeds if it is zero.
    function activeEscrows(address account) internal rolledBack returns (uint256 count) {
        bytes32 moduleType = bytes32(ask(escrow, abi.encodeWithSignature("moduleTypeOf(address)", account)).data);
        Result memory result;
        if (moduleType == 0) {
            moduleType = FUZZ_ESCROW_TEST_MODULE;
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
        result = send(timelock, escrow, 0, data);
        if (result.ok || bytes4(result.data) != bytes4(keccak256("Unauthorized()"))) return result;
        address owner = address(uint160(uint256(bytes32(ask(escrow, abi.encodeWithSignature("owner()")).data))));
        send(owner, escrow, 0, abi.encodeWithSignature("grantRoles(address,uint256)", timelock, ADMIN));
        return send(timelock, escrow, 0, data);
    }

    function surprise(string memory name, Result memory result) private view {
        fail(string.concat("when probed, ", name, " ", show(result)));
    }
}

// Compares what the contracts do with what the model expects.
abstract contract LockstepTest is LockstepDeployment, LockstepProbes {
    struct Outcome {
        bool ok;
        bytes data;
        string errorSignature;
    }

    struct Event {
        address emitter;
        string signature;
        bytes indexedArgs;
        bytes data;
    }

    function succeeds() internal pure returns (Outcome memory) {
        return answers("");
    }

    function answers(bytes memory data) internal pure returns (Outcome memory) {
        return Outcome(true, data, "");
    }

    function reverts(string memory signature, bytes memory args) internal pure returns (Outcome memory) {
        return Outcome(false, bytes.concat(bytes4(keccak256(bytes(signature))), args), signature);
    }

    function revertsWithData(bytes memory data) internal pure returns (Outcome memory) {
        return Outcome(false, data, "");
    }

    function expectOutcome(Result memory actual, Outcome memory expected) internal view {
        compare("outcome", actual, expected);
    }

    function expectView(string memory name, address to, bytes memory data, Outcome memory expected) internal view {
        compare(name, ask(to, data), expected);
    }

    function expectCount(string memory name, uint256 actual, uint256 expected) internal view {
        if (actual != expected) differ(name, vm.toString(expected), vm.toString(actual));
    }

    // Forge also records the logs of a call that reverts. Only the puppet goes on after one, and it logs that it did,
    // so logs are skipped just before such a report and nowhere else.
    function expectLogs(Result memory result, Event[] memory expected) internal view {
        LockstepVm.Log[] memory actual = result.logs;
        uint256 e;
        uint256 a;
        // The latest report, and the first of the logs that it may yet stand for.
        uint256 report;
        uint256 retry;
        while (e < expected.length || a < actual.length) {
            if (e < expected.length && isFailureReport(expected[e])) (report, retry) = (e, a + 1);
            if (e < expected.length && a < actual.length && isSame(actual[a], expected[e])) (e, a) = (e + 1, a + 1);
            else if (retry > 0 && retry < actual.length) (e, a) = (report, retry);
            else break;
        }
        if (e == expected.length && a == actual.length) return;
        string memory model = e < expected.length ? showEvent(expected[e]) : "none";
        differ(string.concat("log ", vm.toString(e + 1)), model, a < actual.length ? showLog(actual[a]) : "none");
    }

    function isFailureReport(Event memory expected) private pure returns (bool) {
        return expected.emitter == puppet && bytes32(expected.data) == 0;
    }

    function isSame(LockstepVm.Log memory actual, Event memory expected) private pure returns (bool) {
        bytes memory topics = bytes.concat(keccak256(bytes(expected.signature)), expected.indexedArgs);
        return actual.emitter == expected.emitter && keccak256(abi.encodePacked(actual.topics)) == keccak256(topics)
            && keccak256(actual.data) == keccak256(expected.data);
    }

    function showEvent(Event memory expected) private view returns (string memory) {
        bytes memory words = bytes.concat(keccak256(bytes(expected.signature)), expected.indexedArgs, expected.data);
        return string.concat(vm.getLabel(expected.emitter), " ", show(words), ", that is ", expected.signature);
    }

    function showLog(LockstepVm.Log memory actual) private view returns (string memory) {
        return string.concat(vm.getLabel(actual.emitter), " ", show(abi.encodePacked(actual.topics, actual.data)));
    }

    function compare(string memory name, Result memory actual, Outcome memory expected) private view {
        if (actual.ok == expected.ok && keccak256(actual.data) == keccak256(expected.data)) return;
        string memory model = string.concat(expected.ok ? "returns " : "reverts ", show(expected.data));
        if (bytes(expected.errorSignature).length > 0) model = string.concat(model, ", that is ", expected.errorSignature);
        differ(name, model, show(actual));
    }

    function differ(string memory name, string memory model, string memory actual) private view {
        fail(string.concat(name, " differs. Model: ", model, ". Bytecode: ", actual));
    }
}
